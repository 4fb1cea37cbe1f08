# Calling the Rust library, which works on threads of its own while R waits.

# Runs a native function on its `arguments`, and gives its value.
#
# `settings` are plain values, among them any `seed` and `threads`. `convert` finishes the value,
# which may also be the `partial` of an error. An interrupt gives the estimates so far, if there are
# any, and otherwise goes on as an interrupt.
native <- function(name, arguments = list(), settings = list(), convert = identity,
                   progress = getOption("tieflow.progress", TRUE)) {
  arguments$settings <- Map(as_setting, settings, names(settings))
  functions <- attr(arguments[["own"]], "functions")
  arguments <- as_utf8(arguments)
  bar <- progress_bar(isTRUE(progress))
  on.exit(bar$clear())
  interrupt <- NULL
  attend <- function(news) {
    tryCatch(allowInterrupts(heed(news, bar, functions)), interrupt = function(condition) {
      interrupt <<- condition
      FALSE
    })
  }
  reply <- suspendInterrupts(.Call(C_native, name, arguments, attend))
  bar$clear()
  conclude(reply, convert, interrupt)
}

# Shows the news from the library, or answers it. Sleeping lets R see an interrupt.
heed <- function(news, bar, functions) {
  if (!is.null(news$ends)) {
    return(own_values(news, functions))
  } else if (!is.null(news$activity)) {
    bar$show(news)
  } else if (!is.null(news)) {
    bar$clear()
    text <- paste0(names(news), ": ", news[[1]], "\n")
    message(condition(c("tieflow_note", "message"), text))
  }
  Sys.sleep(0)
  TRUE
}

conclude <- function(reply, convert, interrupt) {
  value <- if (!is.null(reply$value)) convert(reply$value)
  error <- reply$error
  if (!is.null(error)) {
    # Data in memory have a name, and no path.
    is_file <- !is.null(error$path) && !startsWith(error$path, "<")
    refuse(error$kind, error$message,
      path = if (is_file) error$path, line = if (is_file) error$line, partial = value
    )
  }
  if (!is.null(interrupt) && is.null(value)) {
    signalCondition(interrupt)
    invokeRestart("abort")
  }
  classes <- c("tieflow_convergence_warning", "warning")
  if (!is.null(interrupt)) {
    text <- "interrupted: these are the estimates so far, and no file was written"
    warning(condition(c("tieflow_interrupted", classes), text))
  } else if (!is.null(reply$failure)) {
    warning(condition(classes, reply$failure))
  }
  value
}

condition <- function(classes, message, ...) {
  structure(list(message = message, call = NULL, ...), class = c(classes, "condition"))
}

# Signals an error of the kind "argument", "data", "model" or "internal".
refuse <- function(kind, message, ...) {
  stop(condition(c(paste0("tieflow_", kind, "_error"), "tieflow_error", "error"), message, ...))
}

# A seed from R's generator, so that `set.seed` repeats a run.
seed_or_drawn <- function(seed) {
  if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed
}
