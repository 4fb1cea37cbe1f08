//! R's binary serialisation, as "R Internals" describes it. Data are kept, and code is passed over.

use std::io::{BufReader, ErrorKind, Read};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::damaged;
use super::object::{Data, Object, Tagged};
use crate::error::Cause;
use crate::{limits, size};

/// Deeper than data or ordinary code go, and well within a thread's stack.
const DEPTH: usize = 300;

const SYMBOL: u8 = 1;
const PAIRLIST: u8 = 2;
const CLOSURE: u8 = 3;
const ENVIRONMENT: u8 = 4;
const PROMISE: u8 = 5;
const CALL: u8 = 6;
const SPECIAL: u8 = 7;
const BUILTIN: u8 = 8;
const TEXT: u8 = 9;
const LOGICALS: u8 = 10;
const INTEGERS: u8 = 13;
const REALS: u8 = 14;
const COMPLEX: u8 = 15;
const TEXTS: u8 = 16;
const DOTS: u8 = 17;
const LIST: u8 = 19;
const EXPRESSIONS: u8 = 20;
const BYTECODE: u8 = 21;
const POINTER: u8 = 22;
const WEAK_REFERENCE: u8 = 23;
const RAW: u8 = 24;
const S4: u8 = 25;
const ALTREP: u8 = 238;
const PAIRLIST_WITH_ATTRIBUTES: u8 = 239;
const CALL_WITH_ATTRIBUTES: u8 = 240;
const REPEAT: u8 = 243;
const REPEATED: u8 = 244;
const NULL: u8 = 254;
const REFERENCE: u8 = 255;

const HAS_ATTRIBUTES: i32 = 1 << 9;
const HAS_TAG: i32 = 1 << 10;
const IS_LATIN1: i32 = 1 << 14;
const IS_UTF8: i32 = 1 << 15;

/// An object with its name; `None` if it was passed over.
pub(super) type Saved = (String, Option<Rc<Object>>);

struct Stream<R> {
    content: BufReader<std::io::Take<R>>,
    /// That of texts that declare none, if the file has it.
    encoding: Option<&'static Encoding>,
    /// What a reference may point back to. Only a symbol has a name.
    references: Vec<Option<Rc<str>>>,
    depth: usize,
    /// The bytes that may still be kept. It is `None` while an object is passed over.
    room: Option<usize>,
}

/// What an object is taken to cost beside its elements.
const OVERHEAD: usize = 16;

/// The objects that `save` wrote, or the one without a name that `saveRDS` did. One is passed over
/// unless it `is_wanted`, and if it is too large beside those before it.
pub(super) fn read(
    content: impl Read,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Saved>, Cause> {
    let content = BufReader::new(content.take(limits::WORKSPACE_BYTES));
    let room = Some(limits::BYTES);
    let mut stream = Stream { content, encoding: None, references: Vec::new(), depth: 0, room };
    let is_workspace = stream.header()?;
    let mut objects = Vec::new();
    if !is_workspace {
        let object = Rc::new(stream.object()?);
        objects.push((String::new(), stream.room.and(Some(object))));
    }
    while is_workspace && stream.integer()? as u8 == PAIRLIST {
        let Data::Symbol(name) = stream.object()?.data else {
            return Err(damaged("an object has no name"));
        };
        let room = stream.room;
        stream.room = room.filter(|_| is_wanted(&name));
        let object = Rc::new(stream.object()?);
        objects.push((name.to_string(), stream.room.and(Some(object))));
        stream.room = stream.room.or(room);
        size::check(objects.len(), limits::PARTS, "objects")?;
    }
    // A compressed file is checked at its end.
    std::io::copy(&mut stream.content, &mut std::io::sink())?;
    Ok(objects)
}

/// R names the encodings of Windows by their code pages.
fn encoding(name: &[u8]) -> Option<&'static Encoding> {
    let label: &[u8] = match name {
        b"CP932" => b"shift_jis",
        b"CP936" => b"gbk",
        b"CP949" => b"euc-kr",
        b"CP950" => b"big5",
        b"CP874" => b"windows-874",
        // In the C locale, R passes on the bytes that it was given.
        b"ANSI_X3.4-1968" | b"US-ASCII" | b"ASCII" => return None,
        other => other,
    };
    Encoding::for_label(label).filter(|&encoding| encoding != UTF_8)
}

impl<R: Read> Stream<R> {
    /// Reads up to the first object, and says whether `save` wrote the file.
    fn header(&mut self) -> Result<bool, Cause> {
        let mut mark = self.fixed()?;
        let is_workspace = &mark == b"RD";
        if is_workspace {
            [_, _, _, mark[0], mark[1]] = self.fixed()?;
        }
        if &mark != b"X\n" {
            return Err(damaged("it was saved with `ascii = TRUE` or `xdr = FALSE`"));
        }
        let version = self.integer()?;
        // The version of R that wrote it, and the oldest that reads it.
        self.fixed::<8>()?;
        match version {
            2 => {}
            3 => self.encoding = encoding(&self.bytes(1)?),
            _ => return Err(damaged(format!("it has the unknown version {version}"))),
        }
        Ok(is_workspace)
    }

    fn ended(&self) -> Cause {
        match self.content.get_ref().limit() {
            0 => Cause::LargeWorkspace,
            _ => damaged("it is cut short"),
        }
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let mut bytes = [0; N];
        match self.content.read_exact(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(self.ended()),
            read => Ok(read.map(|()| bytes)?),
        }
    }

    /// Whether so many more bytes can be kept. If not, the rest of the object is passed over.
    fn keeps(&mut self, count: usize) -> bool {
        self.room = self.room.and_then(|room| room.checked_sub(count));
        self.room.is_some()
    }

    /// So many bytes, or none if they are not to be kept.
    fn take(&mut self, count: usize, is_kept: bool) -> Result<Vec<u8>, Cause> {
        if count as u64 > limits::WORKSPACE_BYTES {
            return Err(Cause::LargeWorkspace);
        }
        let (mut rest, mut bytes) = (self.content.by_ref().take(count as u64), Vec::new());
        let found = match is_kept {
            true => rest.read_to_end(&mut bytes)?,
            false => std::io::copy(&mut rest, &mut std::io::sink())? as usize,
        };
        if found == count { Ok(bytes) } else { Err(self.ended()) }
    }

    fn integer(&mut self) -> Result<i32, Cause> {
        self.fixed().map(i32::from_be_bytes)
    }

    fn length(&mut self) -> Result<usize, Cause> {
        usize::try_from(self.integer()?).map_err(|_| damaged("a length is negative"))
    }

    /// The content of a vector whose elements have this size.
    fn bytes(&mut self, size: usize) -> Result<Vec<u8>, Cause> {
        let count = self.length()?.saturating_mul(size);
        let is_kept = self.keeps(count);
        self.take(count, is_kept)
    }

    /// The elements of a vector that are each read by themselves.
    fn each<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, Cause>) -> Result<Vec<T>, Cause> {
        let mut elements = Vec::new();
        for _ in 0..self.length()? {
            let element = read(self)?;
            elements.extend(self.keeps(OVERHEAD).then_some(element));
        }
        Ok(elements)
    }

    fn skip(&mut self, objects: usize) -> Result<(), Cause> {
        (0..objects).try_for_each(|_| self.object().map(drop))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Cause>) -> Result<T, Cause> {
        self.depth += 1;
        size::check(self.depth, DEPTH, "lists within each other")?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn object(&mut self) -> Result<Object, Cause> {
        let flags = self.integer()?;
        self.nested(|stream| stream.object_with(flags))
    }

    fn object_with(&mut self, flags: i32) -> Result<Object, Cause> {
        let data = match flags as u8 {
            PAIRLIST | CLOSURE | PROMISE | CALL | DOTS => return self.pairlist(flags),
            ALTREP => return self.altrep(),
            REFERENCE => {
                let index = if flags >> 8 == 0 { self.length()? } else { (flags >> 8) as usize };
                let found = index.checked_sub(1).and_then(|k| self.references.get(k));
                let name = found.ok_or_else(|| damaged("a reference leads nowhere"))?.clone();
                return Ok(name.map_or(Data::Other, Data::Symbol).into());
            }
            SYMBOL => {
                // A later object may refer to it, even if this one is passed over.
                let room = self.room.replace(limits::LINE);
                let name: Rc<str> = self.text()?.unwrap_or_default().into();
                self.room = room;
                self.refer_to(Some(Rc::clone(&name)))?;
                Data::Symbol(name)
            }
            LOGICALS | INTEGERS => {
                let bytes = self.bytes(4)?;
                let values = bytes.as_chunks().0.iter().map(|&b| i32::from_be_bytes(b));
                let values = values.map(|x| if x == i32::MIN { f64::NAN } else { x.into() });
                Data::Numbers(values.collect())
            }
            REALS => {
                let bytes = self.bytes(8)?;
                Data::Numbers(bytes.as_chunks().0.iter().map(|&b| f64::from_be_bytes(b)).collect())
            }
            TEXTS => Data::Texts(self.each(Self::text)?),
            LIST | EXPRESSIONS => Data::List(self.each(|stream| stream.object().map(Rc::new))?),
            kind => self.pass_over(kind).map(|()| Data::Other)?,
        };
        let has_attributes = flags & HAS_ATTRIBUTES != 0;
        Ok(Object {
            data,
            attributes: if has_attributes { self.attributes()? } else { Vec::new() },
        })
    }

    fn refer_to(&mut self, name: Option<Rc<str>>) -> Result<(), Cause> {
        self.references.push(name);
        size::check(self.references.len(), limits::ROWS, "objects")
    }

    fn attributes(&mut self) -> Result<Vec<Tagged>, Cause> {
        Ok(if let Data::Pairlist(items) = self.object()?.data { items } else { Vec::new() })
    }

    /// `None` is `NA`.
    fn text(&mut self) -> Result<Option<Box<str>>, Cause> {
        let (flags, length) = (self.integer()?, self.integer()?);
        if flags as u8 != TEXT {
            return Err(damaged("a text is damaged"));
        }
        let Ok(length) = usize::try_from(length) else { return Ok(None) };
        let is_kept = self.keeps(length);
        let bytes = self.take(length, is_kept)?;
        let encoding = match self.encoding {
            _ if flags & IS_UTF8 != 0 => UTF_8,
            _ if flags & IS_LATIN1 != 0 => WINDOWS_1252,
            Some(declared) => declared,
            // A file of version 2 does not name the encoding of the system that wrote it.
            None if str::from_utf8(&bytes).is_ok() => UTF_8,
            None => WINDOWS_1252,
        };
        Ok(Some(encoding.decode_without_bom_handling(&bytes).0.into()))
    }

    fn pairlist(&mut self, mut flags: i32) -> Result<Object, Cause> {
        let (is_data, mut items) = (flags as u8 == PAIRLIST, Vec::new());
        while matches!(flags as u8, PAIRLIST | CLOSURE | PROMISE | CALL | DOTS) {
            self.skip(usize::from(flags & HAS_ATTRIBUTES != 0))?;
            let tag = (flags & HAS_TAG != 0).then(|| self.object()).transpose()?;
            let name = tag
                .and_then(|tag| if let Data::Symbol(name) = tag.data { Some(name) } else { None });
            let item = (name, Rc::new(self.object()?));
            items.extend(self.keeps(OVERHEAD).then_some(item));
            flags = self.integer()?;
        }
        self.nested(|stream| stream.object_with(flags))?;
        Ok(if is_data { Data::Pairlist(items) } else { Data::Other }.into())
    }

    /// A vector that R keeps in a short form: a sequence, or another vector in a wrapper.
    fn altrep(&mut self) -> Result<Object, Cause> {
        let (about, state, attributes) = (self.object()?, self.object()?, self.attributes()?);
        let class = match about.into_first().map(|class| class.data) {
            Some(Data::Symbol(class)) => class,
            _ => "".into(),
        };
        let data = match (&*class, state.numbers()) {
            ("compact_intseq" | "compact_realseq", Some(&[count, first, step]))
                if self.keeps((count as usize).saturating_mul(32)) =>
            {
                Data::Numbers((0..count as usize).map(|k| first + k as f64 * step).collect())
            }
            (class, _) if class == "deferred_string" || class.starts_with("wrap_") => {
                state.into_first().map_or(Data::Other, |inner| inner.data)
            }
            // The package arrow saves the plain vector.
            (class, _) if class.starts_with("arrow::") => state.data,
            _ => Data::Other,
        };
        Ok(Object { data, attributes })
    }

    /// Passes over something that is not data.
    fn pass_over(&mut self, kind: u8) -> Result<(), Cause> {
        match kind {
            // The empty, base and global environments, and markers that have no content.
            NULL | S4 | 241 | 242 | 250..=253 => Ok(()),
            SPECIAL | BUILTIN | RAW | TEXT => self.bytes(1).map(drop),
            COMPLEX => self.bytes(16).map(drop),
            BYTECODE => self.integer().and_then(|_| self.bytecode()),
            // The last three are a persistent object, a package and a namespace, each by its name.
            ENVIRONMENT | POINTER | WEAK_REFERENCE | 247..=249 => {
                self.refer_to(None)?;
                match kind {
                    ENVIRONMENT => self.integer().and_then(|_| self.skip(4)),
                    POINTER => self.skip(2),
                    WEAK_REFERENCE => Ok(()),
                    _ => self.integer().and_then(|_| self.length()).and_then(|n| self.skip(n)),
                }
            }
            _ => Err(damaged(format!("it has an object of the unknown type {kind}"))),
        }
    }

    /// The instructions, and then the constants.
    fn bytecode(&mut self) -> Result<(), Cause> {
        self.skip(1)?;
        (0..self.length()?).try_for_each(|_| self.nested(Self::constant))
    }

    /// In byte code, a call is written in a form of its own.
    fn constant(&mut self) -> Result<(), Cause> {
        loop {
            let mut kind = self.integer()? as u8;
            if kind == REPEATED {
                self.integer()?;
                kind = self.integer()? as u8;
            }
            match kind {
                BYTECODE => return self.bytecode(),
                REPEAT => return self.integer().map(drop),
                PAIRLIST | CALL => self.skip(1)?,
                PAIRLIST_WITH_ATTRIBUTES | CALL_WITH_ATTRIBUTES => self.skip(2)?,
                _ => return self.skip(1),
            }
            self.nested(Self::constant)?;
        }
    }
}
