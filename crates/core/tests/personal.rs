//! What names a person goes, from errors and from advice; advice keeps what it needs to work.

use moth_core::redact::personal::{OwnFolders, scrub_error};

fn scrub_advice(text: &str) -> String {
    OwnFolders { root: "/srv/shop", homes: &["/data/people/sam".to_owned()] }.scrub(text)
}

#[test]
fn errors_and_advice_both_lose_what_is_surely_personal() {
    for (text, scrubbed) in [
        ("open /home/sam/.npmrc and /Users/sam/x", "open ~/.npmrc and ~/x"),
        (r"C:\Users\Sam Smith\x, c:\users\sam\y", r"~\x, ~\y"),
        ("/mnt/c/Users/sam/y", "~/y"),
        ("rm -r /tmp/pytest-of-sam/pytest-0", "rm -r ~/pytest-0"),
        ("write to sam.doe@corp.example.", "write to user@corp.example."),
        ("pages/home/index.ts", "pages/home/index.ts"),
        ("git@code.example:a/b react@18.2 pkg@latest", "git@code.example:a/b react@18.2 pkg@latest"),
    ] {
        assert_eq!(scrub_error(text), scrubbed);
        assert_eq!(scrub_advice(text), scrubbed);
    }
}

#[test]
fn only_advice_keeps_what_is_in_doubt() {
    for (text, as_error) in [
        ("/opt/site/home/kim/a.ts", "~/a.ts"),
        ("npm i pkg@next-2", "npm i user@next-2"),
        ("systemctl start postgresql@main.service", "systemctl start user@main.service"),
    ] {
        assert_eq!(scrub_error(text), as_error);
        assert_eq!(scrub_advice(text), text);
    }
}

#[test]
fn advice_loses_the_users_own_folders_wherever_they_are() {
    assert_eq!(scrub_advice("cp /data/people/sam/a /root/b /srv/shop/c /srv/shop2"), "cp ~/a ~/b ./c /srv/shop2");
}
