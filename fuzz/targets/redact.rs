//! Redaction changes text only by marking it, and redacting again and again comes to rest.
//!
//! It need not rest at once: in a contrived text each mark uncovers the next, and one pass follows only a few.
#![no_main]

use moth_core::redact::{MARK, redact};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let mut clean = redact(&text);
    assert!(clean.as_str() == text || clean.contains(MARK));
    // Each pass that changes anything takes away a byte of the text at least.
    for _ in 0..=text.len() {
        let cleaner = redact(&clean);
        if cleaner == clean {
            return;
        }
        clean = cleaner;
    }
    panic!("it keeps changing: {clean}");
});
