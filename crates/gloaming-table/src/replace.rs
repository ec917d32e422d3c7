//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// Writes a file whole or not at all: a failure of `write` leaves any earlier file as it was.
///
/// The new file takes the old one's owner and permissions, and then its place. On Linux it has no name
/// until it is whole, so not even a killed program leaves a part behind. Where that would part hard
/// links or change the owner, or the folder may not be written, the finished text is copied into the
/// old file instead.
///
/// What is not a regular file, such as a pipe, is written directly. An open stream, such as
/// `/dev/stdout`, is added to.
///
/// # Errors
/// Those of the file system, or of `write`.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(Settling { file, written: 0, settled: 0 });
        write(&mut out)?;
        Ok::<_, E>(out.flush()?)
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fill(&File::create(path)?);
    }
    let Some(path) = behind_links(path)? else {
        return fill(&File::options().append(true).open(path)?);
    };
    let folder = path.parent().unwrap_or(&path);
    let draft = match existing {
        None => Draft::new(folder)?,
        // Renaming would get round the protection.
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only").into());
        }
        Some(old) => match Draft::new(folder) {
            Ok(draft) if take_over(draft.file(), &old) => draft,
            _ => {
                let old = File::options().write(true).open(&path)?;
                let text = tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?;
                fill(&text)?;
                return Ok(copy_over(text, old)?);
            }
        },
    };
    fill(draft.file())?;
    // Some file systems tell of a full disk only now.
    draft.file().sync_all()?;
    Ok(draft.rename(&path)?)
}

/// Where any symbolic links lead, even if no file is there yet; or nothing, if to an open stream.
fn behind_links(path: &Path) -> io::Result<Option<PathBuf>> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
        {
            return Ok(None);
        }
        let Ok(target) = fs::read_link(&path) else { return Ok(Some(path)) };
        path = folder.join(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Makes a new file like an old one, and returns whether it can then stand in for it.
fn take_over(new: &File, old: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let has_owner =
            new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
        if old.nlink() > 1 || !(has_owner || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
        {
            return false;
        }
    }
    new.set_permissions(old.permissions()).is_ok()
}

/// What goes beyond the old end is written first, so that a full disk shows before anything is lost.
fn copy_over(mut text: File, mut old: File) -> io::Result<()> {
    let old_length = old.seek(io::SeekFrom::End(0))?;
    text.seek(io::SeekFrom::Start(old_length))?;
    io::copy(&mut text, &mut old)
        .and_then(|_| old.sync_all())
        .inspect_err(|_| _ = old.set_len(old_length))?;
    text.rewind()?;
    old.rewind()?;
    io::copy(&mut io::Read::take(&text, old_length), &mut old)?;
    old.set_len(text.metadata()?.len())?;
    old.sync_all()
}

/// A new file that vanishes unless it is renamed.
enum Draft {
    /// With the path by which it can be given a name.
    #[cfg(target_os = "linux")]
    Unnamed(File, PathBuf),
    Named(tempfile::NamedTempFile),
}

impl Draft {
    fn new(folder: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;

            use rustix::fs::{Mode, OFlags, open};

            let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
            if let Ok(file) = open(folder, flags, Mode::from_raw_mode(0o666)) {
                let handle = Path::new("/proc/self/fd").join(file.as_raw_fd().to_string());
                if handle.exists() {
                    return Ok(Self::Unnamed(file.into(), handle));
                }
            }
        }
        tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map(Self::Named)
    }

    fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file, _) => file,
            Self::Named(file) => file.as_file(),
        }
    }

    fn rename(self, path: &Path) -> io::Result<()> {
        let named = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(_file, handle) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let link =
                    |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                tempfile::Builder::new()
                    .make_in(path.parent().unwrap_or(path), link)?
                    .into_temp_path()
            }
            Self::Named(file) => file.into_temp_path(),
        };
        named.persist(path).map_err(|failure| failure.error)
    }
}

/// Has the disk start on what is written so far, so that little is left to wait for at the end.
struct Settling<'a> {
    file: &'a File,
    written: u64,
    settled: u64,
}

impl Write for Settling<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const STEP: u64 = 8 << 20;
        let count = self.file.write(bytes)?;
        self.written += count as u64;
        if self.written - self.settled >= STEP {
            #[cfg(target_os = "linux")]
            {
                use rustix::fs::{Advice, fadvise};
                _ = fadvise(self.file, self.settled, STEP.try_into().ok(), Advice::DontNeed);
            }
            self.settled += STEP;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
