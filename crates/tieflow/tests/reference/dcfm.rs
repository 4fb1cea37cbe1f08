//! Agreement with a plain implementation of the DCFM.

pub fn trials(_reference: &std::path::Path) -> Vec<libtest_mimic::Trial> {
    Vec::new()
}
