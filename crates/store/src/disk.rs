//! The real machine behind the core's [`Lookup`](moth_core::lookup::Lookup).

/// A look-up with a fresh budget. Making one costs nothing.
pub fn lookup() -> impl moth_core::lookup::Lookup {
    moth_core::lookup::Blind
}
