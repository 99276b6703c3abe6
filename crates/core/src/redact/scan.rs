//! One pass over the text, which wakes a finder only where the first three bytes of one of its literals occur.

use super::bytes::starts_word;
use super::{MARK, Span, assignments, commands, names, private_keys, shapes, urls, vendors};

const TOKEN: u8 = 1;
const NAME: u8 = 2;
const PROGRAM: u8 = 4;
const URL: u8 = 8;
const KEY_FENCE: u8 = 16;
const UNPREFIXED_TOKEN: u8 = 32;
const FOREIGN_NAME: u8 = 64;

const SLOT_BITS: u32 = 15;
const BLOCK: usize = u32::BITS as usize;
/// In bytes. It is as far as a finder reads to judge a value, so a replacement changes no verdict beyond it.
const NEAR: usize = urls::LONGEST + 512;

/// Where finders are woken. Each may still read all of the text.
#[derive(Clone, Copy)]
pub enum Reading {
    Whole,
    /// The rest has been read before.
    NearMarks,
}

impl Reading {
    /// In order, and apart.
    fn regions(self, text: &[u8]) -> Vec<Span> {
        let Self::NearMarks = self else { return Vec::from_iter(std::iter::once(0..text.len())) };
        let mut regions: Vec<Span> = Vec::new();
        for mark in memchr::memmem::find_iter(text, MARK) {
            let near = mark.saturating_sub(NEAR)..text.len().min(mark + NEAR);
            match regions.last_mut() {
                Some(last) if near.start <= last.end => last.end = near.end,
                _ => regions.push(near),
            }
        }
        regions
    }
}

/// For each hash of three bytes, the finders to wake.
static FINDERS: [u8; 1 << SLOT_BITS] = {
    let mut finders = [0; 1 << SLOT_BITS];
    macro_rules! wake {
        ($finder:ident, $item:ident in $table:expr => $literal:expr) => {
            let mut index = 0;
            while index < $table.len() {
                let $item = &$table[index];
                let literal = $literal.as_bytes();
                finders[slot(literal[0], literal[1], literal[2])] |= $finder;
                index += 1;
            }
        };
    }
    wake!(TOKEN, format in vendors::FORMATS => format.prefix);
    wake!(NAME, stem in names::STEMS => stem);
    wake!(FOREIGN_NAME, label in names::FOREIGN => label.0);
    wake!(PROGRAM, word in commands::STARTING_WORDS => word);
    wake!(URL, literal in urls::LITERALS => literal);
    wake!(KEY_FENCE, literal in private_keys::LITERALS => literal);
    wake!(UNPREFIXED_TOKEN, literal in shapes::INFIXES => literal);
    let mut index = 0;
    while index < shapes::SHORT_PREFIXES.len() * 36 {
        let [first, second] = *shapes::SHORT_PREFIXES[index / 36];
        finders[slot(first, second, b"0123456789abcdefghijklmnopqrstuvwxyz"[index % 36])] |= UNPREFIXED_TOKEN;
        index += 1;
    }
    finders
};

const fn slot(first: u8, second: u8, third: u8) -> usize {
    slot_of([first, second, third, 0])
}

/// Ignores letter case, and the fourth byte, which the product pushes out: four bytes are read at once, three are not.
const fn slot_of(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) | 0x0020_2020).wrapping_mul(0x9e37_7900) >> (32 - SLOT_BITS)) as usize
}

/// The secrets in `text`, in no order and perhaps overlapping.
///
/// Each finder says how far it has read and sleeps until there, which keeps the pass linear.
pub fn secrets(text: &[u8], reading: Reading) -> Vec<Span> {
    let mut found = Vec::new();
    let (mut tokens_read, mut names_read, mut keys_read) = (0, 0, 0);
    let mut commands = commands::Finder::new();
    let regions = reading.regions(text).into_iter();
    regions.flat_map(|region| wake_ups(text, region)).for_each(|(at, finders)| {
        let wakes = |finder: u8| finders & finder != 0;
        if at >= tokens_read {
            let token = (wakes(TOKEN) && starts_word(text, at)).then(|| shapes::token(text, at)).flatten();
            let token = token.or_else(|| wakes(UNPREFIXED_TOKEN).then(|| shapes::unprefixed(text, at))?);
            if let Some(token) = token {
                tokens_read = token.end;
                found.push(token);
            }
        }
        if wakes(NAME) && at >= names_read {
            names_read = assignments::find(text, at, &mut found);
        }
        if wakes(FOREIGN_NAME)
            && at >= names_read
            && let Some(secret) = assignments::after_foreign_label(text, at)
        {
            names_read = secret.end;
            found.push(secret);
        }
        if wakes(PROGRAM) && starts_word(text, at) {
            commands.find(text, at, &mut found);
        }
        if wakes(URL) {
            found.extend(urls::user_info(text, at));
            urls::keys_in_path(text, at, &mut found);
        }
        if wakes(KEY_FENCE) && at >= keys_read {
            keys_read = private_keys::find(text, keys_read, at, &mut found).unwrap_or(keys_read);
        }
    });
    found
}

fn wake_ups(text: &[u8], region: Span) -> impl Iterator<Item = (usize, u8)> {
    let text = &text[..region.end];
    let (mut block, mut next_block, mut waking) = (0, region.start, 0u32);
    std::iter::from_fn(move || {
        while waking == 0 {
            (block, next_block) = (next_block, next_block + BLOCK);
            waking = wake_ups_in_block(text.get(block..)?);
        }
        let at = block + waking.trailing_zeros() as usize;
        waking &= waking - 1;
        Some((at, FINDERS[slot(text[at], text[at + 1], text[at + 2])]))
    })
}

/// One bit for each of the first `BLOCK` places. With no branch for each byte, there is none to guess wrong.
fn wake_ups_in_block(text: &[u8]) -> u32 {
    let add = |bits: u32, slot: usize| bits * 2 + u32::from(FINDERS[slot] != 0);
    match text.first_chunk::<{ BLOCK + 3 }>() {
        Some(block) => block.array_windows().rev().map(|&run| slot_of(run)).fold(0, add),
        None => text.windows(3).take(BLOCK).rev().map(|run| slot(run[0], run[1], run[2])).fold(0, add),
    }
}
