//! Who may use the routes. Every account on the machine can reach the port, but only the games' owner can
//! read the key, which is kept beside them.

use std::io;
use std::sync::{Mutex, PoisonError};

use rand::rngs::OsRng;
use rand::{Rng, TryRngCore};

use super::folder::{ACCESS_KEY, Folder};

/// 128 bits, in hexadecimal.
const SECRET_DIGITS: usize = 32;

pub struct Access {
    pub key: String,
    /// Stands for the key, once.
    ticket: Mutex<Option<String>>,
}

impl Access {
    /// The key lasts from run to run, so that a bookmark does.
    pub fn open(folder: &Folder) -> io::Result<Self> {
        let kept = match folder.read(ACCESS_KEY) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            other => other?,
        };
        let is_sound = |key: &&str| {
            key.len() == SECRET_DIGITS && key.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let key = str::from_utf8(kept.trim_ascii())
            .ok()
            .filter(is_sound)
            .map_or_else(secret, String::from);
        folder.write(ACCESS_KEY, &key)?;
        Ok(Self {
            key,
            ticket: Mutex::new(None),
        })
    }

    pub fn admits(&self, offered: &str) -> bool {
        is_same(offered, &self.key)
    }

    /// For starting the browser. Other accounts can read its command line, so the key must not be there.
    pub fn issue_ticket(&self) -> String {
        self.ticket
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(secret())
            .clone()
    }

    /// The key, for the first who brings the ticket.
    pub fn redeem(&self, offered: &str) -> Option<&str> {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        ticket
            .take_if(|ticket| is_same(offered, ticket))
            .map(|_| self.key.as_str())
    }
}

/// Straight from the system's generator. Without one there is no safe way to go on.
fn secret() -> String {
    format!("{:0SECRET_DIGITS$x}", OsRng.unwrap_err().random::<u128>())
}

/// Looks at every byte, so that the time it takes does not tell how many were right.
fn is_same(offered: &str, secret: &str) -> bool {
    let difference = offered
        .bytes()
        .zip(secret.bytes())
        .fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
    offered.len() == secret.len() && difference == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_gives_the_key_once_and_is_no_key_itself() {
        let place = tempfile::tempdir().unwrap();
        let access = Access::open(&Folder::open(Some(place.path().into())).unwrap()).unwrap();
        assert_eq!(access.redeem(""), None);
        let ticket = access.issue_ticket();
        assert!(!access.admits(&ticket) && access.redeem(&ticket[1..]).is_none());
        assert_eq!(
            [access.redeem(&ticket), access.redeem(&ticket)],
            [Some(access.key.as_str()), None]
        );
    }
}
