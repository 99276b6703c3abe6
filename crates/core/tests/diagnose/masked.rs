use moth_core::diagnose::shows_failure;

#[test]
fn a_verdict_of_failure_shows_through_a_pipe() {
    for output in [
        "=========== 1 failed, 3 passed in 0.21s ===========\n",
        "\x1b[31m1 error\x1b[0m in 0.21s\r\n",
        "Tests:       1 failed, 4 passed, 5 total\nTime: 1 s\n",
        "test result: ok. 3 passed; 0 failed\ntest result: FAILED. 0 passed; 1 failed\n",
        "error: could not compile `shop` (lib) due to 1 previous error\n",
        "  File \"a.py\", line 1, in load\nKeyError: 'a'\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'\nbuffered output\n",
        "hint: See PEP 668 for the detailed specification.\n",
        "src/a.ts(1,2): error TS2304: Cannot find name 'a'.\n",
        "bash: line 1: helm: command not found\n",
        "/usr/bin/python3: No module named pytest\n",
        "make: *** [Makefile:3: all] Error 1\n",
        "✖ 3 problems (1 error, 2 warnings)\n",
        "  2 failing\n",
    ] {
        assert!(shows_failure(output), "{output}");
    }
}

#[test]
fn warnings_and_talk_of_errors_are_no_failure() {
    for output in [
        "",
        "test_error_page PASSED\n===== 4 passed, 1 xfailed, 2 warnings in 0.2s =====\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'\n3 passed in 0.1s\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in retry\nTimeoutError\nretried, done\n",
        "fatal: not a git repository\nSuccessfully installed shop-1.0\n",
        "test result: ok. 3 passed; 0 failed; 0 ignored\n",
        "warning: unused variable: `error`\n    Finished `dev` profile\n",
        "npm warn deprecated old@1.0.0\nadded 3 packages\n",
        "✖ 2 problems (0 errors, 2 warnings)\n",
        "Found 2 errors (2 fixed, 0 remaining).\n",
        "3 examples, 0 failures\n",
        "Node.js v22.1.0\n",
        "make: *** [Makefile:3: clean] Error 1 (ignored)\n",
        "src/a.rs:12:    error: String,\n",
        "src/a.py:3:    raise ValueError(\"error: bad\")\n",
        "error: failed to encode 'a.txt' from UTF-8 to latin-1\n",
        "a1b2c3d Fix the error: could not compile on Windows\n",
    ] {
        assert!(!shows_failure(output), "{output}");
    }
}
