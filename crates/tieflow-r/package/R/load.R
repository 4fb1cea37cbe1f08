session <- new.env()

.onLoad <- function(libname, pkgname) {
  register_vignette_engine(pkgname)
  # Interrupted work may still be writing when R ends.
  reg.finalizer(session, function(...) native("discard drafts"), onexit = TRUE)
}
