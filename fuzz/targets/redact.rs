//! Redaction changes text only by marking it, and a second pass changes nothing.
#![no_main]

use moth_core::redact::{MARK, redact};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let clean = redact(&text);
    assert!(clean.as_str() == text || clean.contains(MARK));
    assert_eq!(redact(&clean), clean);
});
