//! Finds the games in a text, one at a time. A broken game costs only itself.

use std::io;

use super::draft::GameDraft;
use super::lexer::{Lexer, Token};
use super::{
    MAX_GAME_BYTES, PgnError, PgnErrorKind, PgnGame, PgnWarning, PgnWarningKind, prose, replay,
};
use crate::chess::san::Language;
use crate::text::excerpt;

/// Beyond this many warnings, passed-over text is only counted, so that junk cannot fill the memory.
const MAX_PROSE_WARNINGS: usize = 20;

/// For one game. Any more would bury the first, and tell nothing new.
const MAX_WARNINGS: usize = 100;

/// Yields each game of a text, or why it cannot be read.
pub struct PgnReader<I> {
    lexer: Lexer<I>,
    language: Language,
    /// Read too far: a token of the next game, and its line.
    ahead: Option<(usize, Token)>,
    /// A fault that came just after a game's end, and is no part of that game.
    stray: Option<PgnError>,
    warnings: Vec<PgnWarning>,
}

impl<I: Iterator<Item = io::Result<String>>> Iterator for PgnReader<I> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let draft = self.stray.take().map(Err).or_else(|| self.find_game())?;
        let game = draft.and_then(|mut draft| {
            draft.finish();
            self.warnings.append(&mut draft.warnings);
            draft.fault.take().map_or_else(
                || replay::game(draft, self.language, &mut self.warnings),
                Err,
            )
        });
        self.warnings.truncate(MAX_WARNINGS);
        Some(game)
    }
}

impl<I: Iterator<Item = io::Result<String>>> PgnReader<I> {
    /// Takes lines without their endings. [`parse`](super::parse) and `read` make them from a text or a file.
    pub fn new(lines: I) -> Self {
        let lexer = Lexer::new(lines);
        Self {
            lexer,
            language: Language::English,
            ahead: None,
            stray: None,
            warnings: Vec::new(),
        }
    }

    /// The piece letters to try first. Others are used only for a game that is illegal with these.
    pub fn with_language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// What the last call of `next` passed over or assumed. The call that ends the text may have some too.
    pub fn warnings(&self) -> &[PgnWarning] {
        &self.warnings
    }

    /// Passes over prose, and gathers the game after it. Comments on the way belong to that game.
    fn find_game(&mut self) -> Option<Result<GameDraft, PgnError>> {
        let mut comments: Vec<(usize, String)> = Vec::new();
        let mut comment_bytes = 0;
        while self.ahead.is_none() {
            let Some((line, token)) = self.filler() else {
                if self.lexer.rest().is_empty() {
                    for (line, text) in &comments {
                        self.pass_over(*line, text);
                    }
                    return None;
                }
                match self.read_line_of_text(&comments) {
                    Some(draft) => return Some(Ok(draft)),
                    None => continue,
                }
            };
            match token {
                // No game has begun, so the one that follows is not harmed.
                Token::Broken(cause) => return Some(Err(PgnError { line, cause })),
                // They wait in memory for their game, so they are bound by its limit.
                Token::Comment(_) if comment_bytes > MAX_GAME_BYTES => {
                    return Some(Err(PgnError {
                        line,
                        cause: PgnErrorKind::GameTooLong,
                    }));
                }
                Token::Comment(text) => {
                    comment_bytes += text.len() + 1;
                    comments.push((line, text));
                }
                _ => {}
            }
        }
        Some(Ok(self.gather(&comments)))
    }

    /// The next blank line, comment or unreadable line. `None` before any other text, or at the end.
    fn filler(&mut self) -> Option<(usize, Token)> {
        self.lexer.reach_text().or_else(|| {
            self.lexer
                .rest()
                .starts_with(['{', ';'])
                .then(|| self.lexer.next())?
        })
    }

    /// Passes over the rest of a line, unless a game starts in it.
    fn read_line_of_text(&mut self, comments: &[(usize, String)]) -> Option<GameDraft> {
        let line = self.lexer.line_number;
        let rest = self.lexer.rest();
        let start = prose::game_start(rest);
        let beginning = excerpt(rest);
        let prose = rest[..start.unwrap_or(rest.len())].to_owned();
        self.lexer.skip(prose.len());
        let draft = start.map(|_| self.gather(comments));
        if prose.is_empty() {
            return draft;
        }
        // "The Sicilian, 1. e4 c5" is the title of the game whose tags follow.
        let before_tags = matches!(self.ahead, Some((_, Token::Tag(..))));
        let is_title =
            |draft: &GameDraft| before_tags && draft.tags.is_empty() && draft.last_line == line;
        if draft.as_ref().is_some_and(is_title) {
            self.pass_over(line, &beginning);
            return None;
        }
        self.pass_over(line, prose.trim_end());
        draft
    }

    /// Reads to the end of the game that starts here, even if it is broken.
    fn gather(&mut self, comments: &[(usize, String)]) -> GameDraft {
        let mut draft = GameDraft::starting(self.lexer.line_number, self.lexer.bytes());
        for (line, text) in comments {
            draft.add(*line, Token::Comment(text.clone()));
        }
        while let Some((line, token)) = self.ahead.take().or_else(|| self.lexer.next()) {
            if draft.ends_before(line, &token) {
                // Tags, or a list of games that each start at move 1, leave no doubt. Anything else is a guess.
                let is_doubtful = match token {
                    Token::Number { .. } => !draft.tags.is_empty(),
                    _ => matches!(token, Token::Word(_)),
                };
                if is_doubtful {
                    draft.warnings.push(PgnWarning {
                        line,
                        cause: PgnWarningKind::NewGameAssumed,
                    });
                }
                self.ahead = Some((line, token)).filter(|(_, token)| *token != Token::BlankLine);
                break;
            }
            self.add(&mut draft, line, token);
            if draft.result.is_some() {
                self.gather_last_comments(&mut draft);
                break;
            }
        }
        draft
    }

    /// A comment after the result, with no blank line between them, is about the game that has ended.
    fn gather_last_comments(&mut self, draft: &mut GameDraft) {
        while let Some((line, token)) = self.filler() {
            match token {
                Token::Comment(_) => self.add(draft, line, token),
                Token::Broken(cause) => return self.stray = Some(PgnError { line, cause }),
                _ => return,
            }
        }
    }

    /// Every token goes through here, so that tags and comments count towards the limit as moves do.
    fn add(&self, draft: &mut GameDraft, line: usize, token: Token) {
        if self.lexer.bytes() - draft.first_byte > MAX_GAME_BYTES {
            draft.fail(line, PgnErrorKind::GameTooLong);
        }
        draft.add(line, token);
    }

    /// Adjoining prose makes one warning, but a line that mentions moves is always quoted.
    fn pass_over(&mut self, line: usize, text: &str) {
        let is_quoted = self.warnings.len() < MAX_PROSE_WARNINGS && prose::mentions_moves(text);
        match self.warnings.last_mut() {
            Some(PgnWarning {
                line: first,
                cause: PgnWarningKind::PassedOver { lines, .. },
            }) if !is_quoted && line >= *first => *lines = line - *first + 1,
            _ => self.warnings.push(PgnWarning::passed_over(line, text)),
        }
    }
}
