//! The zip archive of XML parts that the newer formats are.

use std::borrow::Cow;
use std::io::{BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::damaged;
use crate::Error;

pub(super) struct Package<'a>(pub ZipArchive<Cursor<&'a [u8]>>);

/// An opening tag. Names are matched without their prefixes.
pub(super) struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub(super) fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub(super) fn get(&self, key: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.0.attributes();
        let mut attributes = attributes.with_checks(false).flatten();
        let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == key)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub(super) fn number(&self, key: &str) -> Option<u32> {
        self.get(key)?.parse().ok()
    }

    /// Whether an OpenDocument cell holds anything.
    pub(super) fn has_value(&self) -> bool {
        let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
        self.0.attributes().with_checks(false).flatten().any(|attribute| is_value(attribute.key.0))
    }

    pub(super) fn is(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value == "1" || value == "true")
    }
}

impl Package<'_> {
    /// Writers differ in the letter case of paths, and in their slashes.
    pub(super) fn part(&mut self, path: &str) -> Result<impl Read, Error> {
        let is_wanted = |index: &usize| {
            let name = self.0.name_for_index(*index).and_then(Result::ok).unwrap_or_default();
            name.replace('\\', "/").eq_ignore_ascii_case(path)
        };
        let index = (0..self.0.len()).find(is_wanted);
        self.0.by_index(index.ok_or_else(|| damaged(format!("it lacks {path}")))?).map_err(damaged)
    }

    pub(super) fn for_each_element(
        &mut self,
        path: &str,
        mut visit: impl FnMut(&Element) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(self.part(path)?));
        xml.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) => visit(&Element(tag))?,
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// The path of the workbook's own part, in Excel's formats.
    pub(super) fn workbook(&mut self) -> Result<String, Error> {
        self.related("", |link| {
            link.get("Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
        })
    }

    /// The path of the part that the workbook knows by this identifier.
    pub(super) fn sheet(&mut self, workbook: &str, id: &str) -> Result<String, Error> {
        self.related(workbook, |link| link.get("Id").as_deref() == Some(id))
    }

    fn related(
        &mut self,
        from: &str,
        is_wanted: impl Fn(&Element) -> bool,
    ) -> Result<String, Error> {
        let (folder, file) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
        let mut path = None;
        self.for_each_element(&format!("{folder}_rels/{file}.rels"), |link| {
            if let Some(target) = link.get("Target").filter(|_| is_wanted(link)) {
                path = Some(
                    target.strip_prefix('/').map_or(format!("{folder}{target}"), String::from),
                );
            }
            Ok(())
        })?;
        path.ok_or_else(|| damaged("a link between its parts is missing"))
    }
}
