//! Understands a shell command line: its simple commands, and what each of them does.
