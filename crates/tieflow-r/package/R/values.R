# Plain values as the library takes them.

# Texts and names in UTF-8, at any depth.
as_utf8 <- function(x) {
  if (is.list(x)) {
    x[] <- lapply(x, as_utf8)
  } else if (is.character(x)) {
    # In the C locale, R passes on the bytes that it was given.
    is_bare <- Encoding(x) == "unknown" & validUTF8(x) & is.na(iconv(x, "", "UTF-8"))
    Encoding(x[is_bare]) <- "UTF-8"
    x <- enc2utf8(x)
  }
  if (!is.null(names(x))) {
    names(x) <- as_utf8(names(x))
  }
  x
}

# Times with the offset of their zone, so that a day starts at its midnight.
time_text <- function(times) {
  times <- as.POSIXct(times)
  microseconds <- round(as.numeric(times) * 1e6)
  whole <- .POSIXct(microseconds %/% 1e6, attr(times, "tzone"))
  fraction <- ifelse(microseconds %% 1e6 == 0, "", sprintf(".%06.0f", microseconds %% 1e6))
  text <- paste0(format(whole, "%Y-%m-%dT%H:%M:%S"), fraction, format(whole, "%z"))
  replace(text, is.na(times), NA)
}

# A vector without a class.
as_plain <- function(x, name, kind) {
  if (inherits(x, "POSIXt")) {
    time_text(x)
  } else if (inherits(x, c("Date", "factor", "integer64"))) {
    as.character(x)
  } else if (inherits(x, "difftime")) {
    refuse(kind, sprintf("`%s`: give a number in the unit of the times, not a difftime", name))
  } else if (is.logical(x) || is.numeric(x) || is.character(x)) {
    c(unclass(x))
  } else {
    refuse(kind, sprintf("`%s`: expected numbers, texts or dates, not a %s", name, class(x)[1]))
  }
}

as_setting <- function(x, name) {
  if (is.null(x)) {
    return(NULL)
  }
  x <- unname(as_plain(x, name, "argument"))
  if (anyNA(x)) {
    refuse("argument", sprintf("`%s` is NA; NULL gives its default", name))
  }
  x
}

is_text <- function(x) {
  is.character(x) && length(x) == 1 && is.null(dim(x)) && !is.na(x)
}

as_text <- function(x, name) {
  if (!is.null(x) && !is_text(x)) {
    refuse("argument", sprintf("`%s` must be one string", name))
  }
  as.vector(x)
}

as_path <- function(x, name) {
  if (!is.null(x)) path.expand(as_text(x, name))
}

as_paths <- function(x, name) {
  if (!is.character(x) || length(x) == 0 || anyNA(x)) {
    refuse("argument", sprintf("`%s` must be strings", name))
  }
  path.expand(x)
}
