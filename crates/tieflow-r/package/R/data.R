# Events and parameter values as the library takes them: a path, or a name and the data.

is_data <- function(x) {
  inherits(x, c("data.frame", "igraph", "network", "dist")) || !is.null(dim(x))
}

# Whether a frame's row names are numbers that do not just count its rows. They may be ids, or be
# left from a selection.
has_row_numbers <- function(x) {
  numbers <- attr(x, "row.names")
  is.data.frame(x) && is.integer(numbers) && !identical(numbers, seq_along(numbers))
}

without_row_numbers <- function(x) {
  if (has_row_numbers(x)) {
    row.names(x) <- NULL
  }
  x
}

as_column <- function(x) {
  if (inherits(x, "hms")) {
    as.character(x)
  } else if (inherits(x, "POSIXt")) {
    x <- as.POSIXct(x)
    if (any(attr(x, "tzone")[1] %in% c("UTC", "GMT"))) x else time_text(x)
  } else {
    x
  }
}

# The content of an `.rds` file with this object, which the library has a reader for.
as_bytes <- function(x) {
  if (is.data.frame(x)) {
    x <- structure(lapply(x, as_column), row.names = attr(x, "row.names"), class = "data.frame")
  }
  serialize(x, NULL)
}

# Events as a table. They are `directed` if it matters which end of an event is its source.
event_table <- function(x, name, time_unit, directed) {
  if (inherits(x, "igraph")) {
    if (directed && !igraph::is_directed(x)) {
      refuse("data", paste0(
        name, ": an undirected graph does not keep which end of an edge is its source; ",
        "give a directed graph or a data frame"
      ))
    }
    x <- igraph::as_data_frame(x)
  }
  if (is.data.frame(x)) {
    is_in_doubt <- function(column) {
      class(column)[1] == "difftime" && (units(column) != "secs" || any(time_unit != "seconds"))
    }
    for (column in names(Filter(is_in_doubt, as.list(x)))) {
      refuse("data", sprintf(
        "%s: `%s` is a difftime, whose unit would be lost; give its numbers, and their unit",
        name, column
      ))
    }
  }
  without_row_numbers(x)
}

as_events <- function(x, name, time_unit, directed = FALSE) {
  if (is.null(x) || is_text(x)) {
    return(as_path(x, name))
  }
  if (!is_data(x)) {
    refuse("argument", sprintf("`%s` must be a path, a data frame, a matrix or a graph", name))
  }
  name <- sprintf("<%s>", name)
  list(name = name, data = as_bytes(event_table(x, name, time_unit, directed)))
}

as_edges <- function(x, name, time_unit) {
  as_events(x, name, time_unit, directed = TRUE)
}

as_values <- function(x, name) {
  if (is.null(x) || is_text(x)) {
    return(as_path(x, name))
  }
  parameters <- if (is.data.frame(x)) x else if (is.list(x)) x[["parameters"]]
  if (!is.data.frame(parameters)) {
    refuse("argument", sprintf("`%s` must be a fit, the path of its JSON, or a data frame", name))
  }
  given <- list(name = sprintf("<%s>", name))
  json <- attr(x, "report")$json
  # A fit whose estimates were changed in R is no longer the fit that its JSON describes.
  if (!is.null(json) && identical(parameters, native("fields", list(json = json))$parameters)) {
    return(c(given, json = json))
  }
  # data.frame() adds a dot to a name that is a word of the language.
  names(parameters) <- sub("^function[.]$", "function", names(parameters))
  columns <- lapply(Filter(is.atomic, as.list(parameters)), as_plain, name, "argument")
  records <- lapply(seq_len(nrow(parameters)), function(row) lapply(columns, `[[`, row))
  c(given, list(fields = list(parameters = records)))
}

as_fits <- function(x, name) {
  if (is.object(x) || !(is.null(x) || is.list(x) || is.character(x))) {
    refuse("argument", sprintf("`%s` must be a list of fits, or of the paths of their JSON", name))
  }
  lapply(seq_along(x), function(k) as_values(x[[k]], paste("Model", k)))
}
