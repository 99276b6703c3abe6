//! Which answers of a model count as a remedy.

use moth_core::advise::model_answer::{usable, usable_for};
use moth_core::advise::wording::REMEDY_SYSTEM;
use proptest::prelude::*;

const ADVICE: &str = "Run `uv sync`, then start the tests with `uv run pytest`.";

#[test]
fn advice_is_taken_without_its_wrapping() {
    for wrapped in [
        ADVICE.to_owned(),
        format!("\u{feff}\r\n {ADVICE}\r\n"),
        format!("\x1b[1m{ADVICE}\x1b[0m"),
        format!("<think>Hm. Hm. Hm.</think>\n{ADVICE}"),
        format!("The module is missing.</think>{ADVICE}"),
        format!("{ADVICE}<|im_end|>\n<|im_start|>user"),
    ] {
        assert_eq!(usable(&wrapped).as_deref(), Ok(ADVICE), "{wrapped:?}");
    }
    assert_eq!(usable("Run:\n```sh\ncd web\nnpm ci\n```").as_deref(), Ok("Run:\n`cd web`\n`npm ci`"));
    for plain in ["`npm ci`", "请先安装缺少的依赖", "Wrap the text in `<s>` and use `f <| x`."] {
        assert_eq!(usable(plain).as_deref(), Ok(plain));
    }
}

#[test]
fn nonsense_is_turned_down_with_its_reason() {
    for (answer, reason) in [
        (" \n", "empty"),
        ("<|im_end|>", "empty"),
        ("<think>The module is missing, so", "thinking"),
        ("<think>The module is missing.</think>\n", "thinking"),
        ("OK", "too short"),
        ("What exactly is the error message indicating? Is it an error in the command itself?", "asks back"),
        ("?!... 12 ###", "not readable"),
        ("Run\0\u{1}\u{fffd}\u{fffd} it", "not readable"),
        ("<|assistant|> fix the file", "not readable"),
        (r#"{"name": "bash", "arguments": {"command": "ls"}}"#, "not readable"),
        ("the the the the", "repeats itself"),
        (&"Install the module first. ".repeat(5), "repeats itself"),
        (&"安装依赖".repeat(20), "repeats itself"),
        (&ADVICE.repeat(200), "too long"),
        (REMEDY_SYSTEM, "repeats the question"),
        ("Tool: Bash\nStack: python\nError: no module", "repeats the question"),
        ("I’m sorry, but I need more context.", "declines"),
    ] {
        assert!(usable(answer).is_err_and(|given| given.contains(reason)), "{answer:?}: {:?}", usable(answer));
    }
}

#[test]
fn the_error_said_back_is_no_advice_but_may_be_quoted() {
    let error = "ModuleNotFoundError: No module named 'yaml'";
    let prompt = format!("Tool: Bash\nStack: python\nError:\n{error}");
    assert_eq!(usable_for(&prompt, error), Err("it repeats the question"));
    assert!(usable_for(&prompt, &format!("{error} means that PyYAML is missing. {ADVICE}")).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_taken_has_words_and_no_thinking(parts in prop::collection::vec(
        prop::sample::select(vec!["<think>", "</think>", "```", "```sh", "\n", "\r", "é", " ", "run it", "now", "</s>", "\x1b["]), 0..12,
    )) {
        if let Ok(advice) = usable(&parts.concat()) {
            prop_assert!(advice.contains(char::is_alphabetic) && !advice.contains("think>"), "{advice:?}");
        }
    }
}
