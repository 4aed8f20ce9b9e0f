//! The one way in which a user's file is replaced: by a whole new one that has reached the disk.

use std::io;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Linux gives up on a chain of links at the same length.
const MAX_LINKS: usize = 40;

/// Who may read a file that did not exist before. One that did keeps its permissions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    /// Those who may read any new file of the user's.
    Usual,
    /// The user alone.
    Owner,
}

/// Begins the file that takes the place of `path` when it is committed. Until then, it is a hidden
/// file beside the old one, named `.NAME.XXXXXX`.
///
/// A symbolic link stays a link: it is its target that is replaced.
pub fn replacement(path: &Path, readers: Readers) -> io::Result<AtomicWriteFile> {
    let target = follow_links(path)?;
    // Renaming a file over a device, such as /dev/null, would remove the device for good.
    if target.exists() && !target.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut options = AtomicWriteFile::options();
    if readers == Readers::Owner {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.open(target)
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = path.read_link()?;
        // A relative target starts from the link's own folder.
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn replace(path: &Path, text: &str) -> io::Result<()> {
        let mut file = replacement(path, Readers::Owner)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    }

    #[test]
    fn a_link_stays_and_its_target_is_written_whether_or_not_it_exists() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        let target = folder.path().join("target");
        symlink("target", folder.path().join("between")).unwrap();
        symlink("between", &link).unwrap();
        for text in ["new", "replaced"] {
            replace(&link, text).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(&target).unwrap(), text);
            let mode = target.metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o600);
        }
    }

    #[test]
    fn a_folder_and_a_loop_of_links_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("link", &link).unwrap();
        let refusal = |path| replace(path, "text").unwrap_err().to_string();
        assert_eq!(refusal(&link), "its symbolic links form a loop");
        assert_eq!(refusal(folder.path()), "it is not a plain file");
    }
}
