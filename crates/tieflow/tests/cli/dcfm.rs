//! `tieflow dcfm`.
