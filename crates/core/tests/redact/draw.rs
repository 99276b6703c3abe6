//! Secrets drawn from a seeded generator, so that the repository holds nothing a scanner would flag.

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";

pub struct Draw(pub u64);

impl Draw {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Replaces each `<A20>` with random characters; `tokens.txt` lists the alphabets.
    pub fn fill(&mut self, template: &str) -> String {
        let mut parts = template.split('<');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let slot = part
                .split_once('>')
                .and_then(|(slot, tail)| Some((alphabet(slot.get(..1)?)?, slot[1..].parse::<usize>().ok()?, tail)));
            match slot {
                Some((alphabet, length, tail)) => {
                    text.extend((0..length).map(|_| char::from(*self.pick(alphabet.as_bytes()))));
                    text.push_str(tail);
                }
                None => text.extend(["<", part]),
            }
        }
        text
    }
}

fn alphabet(name: &str) -> Option<String> {
    Some(match name {
        "A" => [LETTERS, DIGITS].concat(),
        "U" => [LETTERS, DIGITS, "-_"].concat(),
        "B" => [LETTERS, DIGITS, "+/"].concat(),
        "L" => LETTERS.into(),
        "C" => [&LETTERS[26..], DIGITS].concat(),
        "H" => [DIGITS, "abcdef"].concat(),
        "X" => [DIGITS, "ABCDEF"].concat(),
        "D" => DIGITS.into(),
        _ => return None,
    })
}
