//! R's binary serialisation, as "R Internals" describes it. Data are kept, and code is passed over.

use std::rc::Rc;

use super::damaged;
use super::object::{Data, Object, Tagged};
use crate::error::Cause;
use crate::limits;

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

struct Stream<'a> {
    rest: &'a [u8],
    /// What a reference may point back to. Only a symbol has a name.
    references: Vec<Option<Rc<str>>>,
    depth: usize,
    /// So far. Each may take far more memory than it takes of the file.
    objects: usize,
    /// The elements that sequences may still have. Beside other data, none is longer than the file.
    room: usize,
}

/// The object in a stream of version 2 or 3.
pub(super) fn read(bytes: &[u8]) -> Result<Object, Cause> {
    let not_binary = || damaged("it was saved with `ascii = TRUE` or `xdr = FALSE`");
    let rest = bytes.strip_prefix(b"X\n").ok_or_else(not_binary)?;
    let room = (bytes.len() + 1_000_000).min(limits::CELLS);
    let mut stream = Stream { rest, references: Vec::new(), depth: 0, objects: 0, room };
    let version = stream.integer()?;
    // The version of R that wrote it, and the oldest that reads it.
    stream.take(8)?;
    match version {
        2 => {}
        3 => _ = stream.bytes(1)?,
        _ => return Err(damaged(format!("it has the unknown version {version}"))),
    }
    stream.object()
}

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        self.rest.split_off(..count).ok_or_else(|| damaged("it is cut short"))
    }

    fn integer(&mut self) -> Result<i32, Cause> {
        Ok(self.take(4)?.iter().fold(0, |value, &byte| value << 8 | i32::from(byte)))
    }

    fn length(&mut self) -> Result<usize, Cause> {
        usize::try_from(self.integer()?).map_err(|_| damaged("a length is negative"))
    }

    /// The content of a vector whose elements have this size.
    fn bytes(&mut self, size: usize) -> Result<&'a [u8], Cause> {
        let length = self.length()?;
        self.take(length.saturating_mul(size))
    }

    fn skip(&mut self, objects: usize) -> Result<(), Cause> {
        (0..objects).try_for_each(|_| self.object().map(drop))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Cause>) -> Result<T, Cause> {
        (self.depth, self.objects) = (self.depth + 1, self.objects + 1);
        limits::check(self.depth, DEPTH, "lists within each other")?;
        limits::check(self.objects, limits::ROWS, "objects")?;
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
                let name: Rc<str> = self.text()?.unwrap_or_default().into();
                self.references.push(Some(Rc::clone(&name)));
                Data::Symbol(name)
            }
            LOGICALS | INTEGERS => {
                let values = self.bytes(4)?.as_chunks().0.iter().map(|&b| i32::from_be_bytes(b));
                let values = values.map(|x| if x == i32::MIN { f64::NAN } else { x.into() });
                Data::Numbers(values.collect())
            }
            REALS => {
                let values = self.bytes(8)?.as_chunks().0.iter();
                Data::Numbers(values.map(|&bytes| f64::from_be_bytes(bytes)).collect())
            }
            TEXTS => {
                Data::Texts((0..self.length()?).map(|_| self.text()).collect::<Result<_, _>>()?)
            }
            LIST | EXPRESSIONS => {
                let items = (0..self.length()?).map(|_| self.object().map(Rc::new));
                Data::List(items.collect::<Result<_, _>>()?)
            }
            kind => self.pass_over(kind).map(|()| Data::Other)?,
        };
        let has_attributes = flags & HAS_ATTRIBUTES != 0;
        Ok(Object {
            data,
            attributes: if has_attributes { self.attributes()? } else { Vec::new() },
        })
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
        let bytes = self.take(length)?;
        Ok(Some(match str::from_utf8(bytes) {
            Ok(text) if flags & IS_LATIN1 == 0 => text.into(),
            // Before version 4.2, R on Windows wrote in the system's encoding.
            _ => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into(),
        }))
    }

    fn pairlist(&mut self, mut flags: i32) -> Result<Object, Cause> {
        let (is_data, mut items) = (flags as u8 == PAIRLIST, Vec::new());
        while matches!(flags as u8, PAIRLIST | CLOSURE | PROMISE | CALL | DOTS) {
            self.skip(usize::from(flags & HAS_ATTRIBUTES != 0))?;
            let tag = (flags & HAS_TAG != 0).then(|| self.object()).transpose()?;
            let name = tag
                .and_then(|tag| if let Data::Symbol(name) = tag.data { Some(name) } else { None });
            items.push((name, Rc::new(self.object()?)));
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
                if count as usize <= self.room =>
            {
                self.room -= count as usize;
                Data::Numbers((0..count as usize).map(|k| first + k as f64 * step).collect())
            }
            (class, _) if class == "deferred_string" || class.starts_with("wrap_") => {
                state.into_first().map_or(Data::Other, |inner| inner.data)
            }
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
            BYTECODE => self.take(4).and_then(|_| self.bytecode()),
            // The last three are a persistent object, a package and a namespace, each by its name.
            ENVIRONMENT | POINTER | WEAK_REFERENCE | 247..=249 => {
                self.references.push(None);
                match kind {
                    ENVIRONMENT => self.take(4).and_then(|_| self.skip(4)),
                    POINTER => self.skip(2),
                    WEAK_REFERENCE => Ok(()),
                    _ => self.take(4).and_then(|_| self.length()).and_then(|n| self.skip(n)),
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
                self.take(4)?;
                kind = self.integer()? as u8;
            }
            match kind {
                BYTECODE => return self.bytecode(),
                REPEAT => return self.take(4).map(drop),
                PAIRLIST | CALL => self.skip(1)?,
                PAIRLIST_WITH_ATTRIBUTES | CALL_WITH_ATTRIBUTES => self.skip(2)?,
                _ => return self.skip(1),
            }
            self.nested(Self::constant)?;
        }
    }
}
