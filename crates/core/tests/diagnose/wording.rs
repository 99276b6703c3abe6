//! Errors in other languages, in boxes, and beside text that only looks like the message.

use super::observation;

/// Each fault has its key line first, and one fingerprint that no other has and that its excerpt repeats.
fn assert_distinct(faults: &[&[&str]]) {
    let mut seen = Vec::new();
    for outputs in faults {
        let fingerprint = observation(outputs[0]).fingerprint;
        for output in *outputs {
            let found = observation(output);
            assert_eq!(
                found.key_line.as_str(),
                output.lines().next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
            );
            assert!(found.recognised && !found.vague, "{output}");
            assert_eq!(found.fingerprint, fingerprint, "{output}");
            assert_eq!(observation(&found.excerpt).fingerprint, fingerprint, "{output}");
        }
        assert!(!seen.contains(&fingerprint), "{}", outputs[0]);
        seen.push(fingerprint);
    }
}

/// Captured from bash 5.2, coreutils 9.1, gcc 12, git 2.39 and javac 17.
#[test]
fn captured_translations_keep_their_key_line_and_identity() {
    assert_distinct(&[
        &[
            "bash: line 1: zork: command not found",
            "bash: Zeile 1: zork: Kommando nicht gefunden.",
            "bash: ligne 1: zork\u{a0}: commande introuvable",
            "bash: 行 1: zork: 未找到命令",
        ],
        &["bash: line 1: cd: nope: No such file or directory", "bash: 第 1 行：cd: nope: 没有那个文件或目录"],
        &["cat: nope: No such file or directory", "cat: nope: Нет такого файла или каталога"],
        &[
            "ls: Zugriff auf 'nope' nicht möglich: Datei oder Verzeichnis nicht gefunden",
            "ls: impossible d'accéder à 'nope': Aucun fichier ou dossier de ce type",
        ],
        &[
            "b.c:1:10: fatal error: zork.h: No such file or directory\ncompilation terminated.",
            "b.c:1:10: 致命错误：zork.h：没有那个文件或目录\n    1 | #include <zork.h>\n      |          ^~~~~~~~\n编译中断。",
        ],
        &["a.c:1:20: Fehler: »x« nicht deklariert (erste Verwendung in dieser Funktion)\na.c:1:20: Anmerkung: jeder"],
        &["Schwerwiegend: Kein Ziel für \"push\" konfiguriert.\n\n    git push <Name>"],
        &["致命错误：没有配置推送目标。\n\n    git push <名称>"],
        &["A.java:1: エラー: パッケージcom.acmeは存在しません\nimport com.acme.Json;\n               ^\nエラー1個"],
        &["B.java:1: 错误: 找不到符号\nreturn total;\n       ^\n  符号:   变量 total\n  位置: 类 B\n1 个错误"],
        &["B.java:1: 错误: 找不到符号\nreturn count;\n       ^\n  符号:   变量 count\n  位置: 类 B\n1 个错误"],
    ]);
}

#[test]
fn written_translations_keep_their_key_line_and_identity() {
    assert_distinct(&[
        &[
            "'vite' is not recognized as an internal or external command,\noperable program or batch file.",
            "'vite' 不是内部或外部命令，也不是可运行的程序\n或批处理文件。",
            "Der Befehl \"vite\" ist entweder falsch geschrieben oder\nkonnte nicht gefunden werden.",
        ],
        &[
            "helm: The term 'helm' is not recognized as a name of a cmdlet.",
            "helm : El término 'helm' no se reconoce como nombre de un cmdlet, función,\narchivo de script.\n\
             En línea: 1 Carácter: 1\n+ helm list\n+ ~~~~\n\
             + CategoryInfo : ObjectNotFound: (helm:String) [], CommandNotFoundException\n\
             + FullyQualifiedErrorId : CommandNotFoundException",
        ],
        &[
            "Cart.cs(3,7): error CS0246: 未能找到类型或命名空间名“Money” [C:\\shop\\Shop.csproj]\n生成失败。\n    1 个错误",
        ],
        &[
            "Cart.cs(3,7): error CS0246: 未能找到类型或命名空间名“Order” [C:\\shop\\Shop.csproj]\n生成失败。\n    1 个错误",
        ],
        &["cart.cpp(4): error C2065: \"total\": nichtdeklarierter Bezeichner\nFehler beim Buildvorgang."],
        &["a.c:1:20: virhe: ”x” esittelemättä\n    1 | return x;\n      |        ^\nkäännös loppui."],
    ]);
}

#[test]
fn what_stands_near_an_error_does_not_hide_it() {
    let cases = [
        ("a.targets(4,5): warning MSB8029: odd\nnode.lib : fatal error LNK1106: 文件无效或磁盘已满", "LNK1106"),
        ("1>  System.Win32Exception (0x80004005): Descripteur non valide\n1>     à System.Start()", "Descripteur"),
        ("TypeError: a is not iterable\nRule: \"tidy/order\"\n    at f (/app/node_modules/tidy/a.js:1:2)", "TypeError"),
    ];
    for (output, wanted) in cases {
        assert!(observation(output).key_line.contains(wanted), "{output}");
    }
}

#[test]
fn a_message_in_a_box_is_read_as_without_it() {
    let boxed = observation("╭─ Error ──────────────╮\n│ The spool is empty.  │\n╰──────────────────────╯");
    assert_eq!((boxed.key_line.as_str(), boxed.recognised), ("The spool is empty.", true));
    let announced = observation("Error: launch:\n╔════════════╗\n║            ║\n║ No browser ║\n╚════════════╝");
    assert_eq!(announced.key_line.as_str(), "Error: launch: No browser");
}

#[test]
fn neither_help_nor_a_diff_is_the_key_line() {
    let help = "npm error   --dry-run\nnpm error     Makes no changes\nnpm error Run \"npm help ci\" for more info";
    assert!(observation(help).vague && observation(help).key_line.contains("npm help ci"));
    let diff =
        "Diff in /app/src/main.rs:1:\n fn main() {\n-    fail(\"cannot open\" );\n+    fail(\"cannot open\");\n }";
    assert_eq!(observation(diff).key_line.as_str(), "Diff in /app/src/main.rs:1:");
}

#[test]
fn a_translated_linker_error_is_the_english_one() {
    let french = |symbol| {
        let said = format!("a.c:(.text+0x10) : référence indéfinie vers « {symbol} »");
        observation(&format!("{said}\ncollect2: erreur: ld a retourné le statut de sortie 1")).fingerprint
    };
    let english = "a.c:(.text+0x10): undefined reference to `pow'\ncollect2: error: ld returned 1 exit status";
    assert_eq!(french("pow"), observation(english).fingerprint);
    assert_ne!(french("pow"), french("sin"));
}

#[test]
fn a_message_that_says_nothing_takes_the_last_of_its_reasons() {
    let said =
        observation("FATAL: An unexpected error occurred.\n> Build failed\nCaused by:\n- a.css\n- no port is free");
    assert!(said.key_line.ends_with("no port is free"), "{}", said.key_line);
}

/// Written after the output of rsync 3.5.0.
#[test]
fn the_suffix_of_a_temporary_file_of_rsync_is_no_part_of_the_fault() {
    let refused = |action: &str, name: &str| {
        format!("rsync: [receiver] {action} \"/srv/site/{name}\" failed: Permission denied (13)")
    };
    let temporary = ["GXCd7c", "4a4KJ3", "qwerty"].map(|suffix| refused("mkstemp", &format!(".cart.txt.{suffix}")));
    assert_distinct(&[
        &temporary.each_ref().map(String::as_str),
        &[&refused("mkstemp", ".Makefile.QgdaQV"), &refused("mkstemp", ".Makefile.F0DdAL")],
        &[&refused("chown", ".env.Ab3xQz"), &refused("chown", ".env.Ba4KJ3")],
        &[&refused("chown", ".env.sample")],
        &[&refused("chown", ".env.backup")],
    ]);
}

/// The wrapped forms are those of uv 0.8.22 and 0.13.15.
#[test]
fn a_message_of_uv_is_the_same_at_any_width() {
    let cases = [
        (
            "error: No solution found when resolving dependencies\n  cause: Because kit was not found in the cache.",
            "error: No solution found when resolving\n       dependencies\n  cause: Because kit was\n         \
             not found in the cache.\n\nhint: The network was disabled.",
        ),
        (
            "error: Failed to spawn: lint\n  cause: No such file or directory (os error 2)",
            "error: Failed to spawn:\n       lint\n  cause: No such file or directory (os\n         error 2)",
        ),
        (
            "error: Unable to find lockfile at `uv.lock`, but `--locked` was provided.",
            "error: Unable to find lockfile at\n       `uv.lock`, but `--locked` was\n       provided.",
        ),
        (
            "  × Failed to download `kit @ https://example.com/kit.whl`\n  ├─▶ Request failed after 3 retries\n  \
             ╰─▶ Network connectivity is disabled",
            "  × Failed to download `kit @\n  │ https://example.com/kit.whl`\n  ├─▶ Request failed after\n  │   \
             3 retries\n  ╰─▶ Network connectivity is\n      disabled\n\n      hint: Go online.",
        ),
    ];
    for (wide, narrow) in cases {
        let (wide, narrow) = (observation(wide), observation(narrow));
        assert_eq!((&narrow.key_line, &narrow.fingerprint), (&wide.key_line, &wide.fingerprint));
        assert_eq!(observation(&narrow.excerpt).fingerprint, wide.fingerprint, "{}", narrow.excerpt);
    }
    let build = "  × Failed to build `kit`\n  ╰─▶ Call to `build_wheel` failed (exit\n      status: 1)\n\n      \
                 [stderr]\n      a.c:1:1: error: unknown type name 'cart'";
    assert_eq!(observation(build).key_line.as_str(), "a.c:1:1: error: unknown type name 'cart'");
}
