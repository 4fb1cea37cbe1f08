# Rows without ids are matched by position. These checks refuse them where that is in doubt.

# Whether a frame has a header that marks the ids of actors, or the sources of ties.
has_id_header <- function(x, model) {
  headers <- c(model[["id_column"]], "id", "source", "from", "ego", "sender")
  is.data.frame(x) && any(tolower(names(x)) %in% tolower(headers))
}

# Whether a frame of variables has another column that could be ids.
has_id_column <- function(input) {
  x <- as.list(input$data)
  columns <- input$table[["columns"]]
  others <- if (is.numeric(columns)) x[-columns] else x[!tolower(names(x)) %in% tolower(columns)]
  could_be_ids <- function(column) {
    has_fractions <- is.numeric(column) && !isTRUE(all(column %% 1 == 0))
    is.atomic(column) && !anyDuplicated(column) && !has_fractions
  }
  is.data.frame(input$data) && length(x) > 1 && any(vapply(others, could_be_ids, NA))
}

# Whether a frame's numeric row names are only left from a selection. If not, the library judges
# them as it does in a file.
has_old_row_numbers <- function(input, name, inputs, model) {
  x <- input$data
  if (has_id_header(x, model) || any(c("nominations", "times") %in% names(input$table))) {
    return(TRUE)
  }
  if (input$key != "file") {
    return(FALSE)
  }
  key <- roster_key(input)
  is_aligned <- function(other) {
    other$key == key && identical(attr(other$data, "row.names"), attr(x, "row.names"))
  }
  if (!any(vapply(inputs, is_aligned, NA)) && !has_id_column(input)) {
    refuse("data", paste0(
      name, ": the row names may be ids or old row numbers; put any ids in a column `id`, or, if ",
      "the rows are in the order of `", key, "`, set row.names() to NULL"
    ))
  }
  TRUE
}

# The key of the table that gives the order of an input's rows.
roster_key <- function(input) {
  if (input$key == "file" && !is.null(input$table[["second_mode"]])) "nodes" else "actors"
}

# A graph's nodes are in the order in which they were met, and a cross table's are sorted.
has_own_order <- function(input) {
  x <- input$data
  ids <- if (inherits(x, "igraph")) igraph::vertex_attr(x, "name") else if (is.table(x)) rownames(x)
  numbers <- suppressWarnings(as.numeric(ids))
  input$key == "waves" && (anyNA(numbers) || is.unsorted(numbers))
}

lacks_ids <- function(input, model) {
  x <- input$data
  if (is.data.frame(x)) {
    has_ids <- is.character(attr(x, "row.names")) || has_id_header(x, model) || has_id_column(input)
    input$key == "file" && !has_ids
  } else {
    input$key %in% c("file", "waves") && is.atomic(x) && is.null(c(names(x), rownames(x)))
  }
}

check_order <- function(inputs, model) {
  has_nodes <- any(vapply(model[["network"]], function(own) "nodes" %in% names(own), NA))
  is_settled <- c(actors = !is.null(model[["actors"]]), nodes = has_nodes)
  is_in_doubt <- function(input) !is_settled[[roster_key(input)]] && lacks_ids(input, model)
  ordered <- Filter(has_own_order, inputs)
  bare <- Filter(is_in_doubt, inputs)
  if (length(ordered) > 0 && length(bare) > 0) {
    refuse("data", sprintf(
      "%s: rows with no ids may not be in the order of the nodes of %s; give `%s`, in their order",
      names(bare)[1], names(ordered)[1], roster_key(bare[[1]])
    ))
  }
}
