# A model given as lists, as plain tables and the data that they name.

# The keys under which a table has a row for each actor, and all the keys that name files.
table_keys <- c("actors", "nodes", "file")
file_keys <- c(table_keys, "waves", "events", "store")

as_model <- function(x, name) {
  if (is.null(x) || is_text(x)) {
    return(as_path(x, name))
  }
  if (!is.list(x) || is_data(x) || is.null(names(x))) {
    refuse("argument", sprintf("`%s` must be the path of a model file, or a list with names", name))
  }
  tables_and_data(x)
}

tables_and_data <- function(x) {
  groups <- x[["groups"]]
  has_own_data <- is.list(groups) && !is.null(names(groups))
  if (has_own_data) {
    x[["groups"]] <- names(groups)
  }
  found <- new.env()
  tables <- model_table(Filter(length, x), character(), found)
  is_in_memory <- vapply(found$inputs, function(input) !is.null(input$data), NA)
  shared <- found$inputs[is_in_memory]
  data <- group_bytes(shared, x)
  for (group in if (has_own_data) names(groups)) {
    own <- group_inputs(group, groups[[group]], found$inputs[!is_in_memory])
    data <- c(data, group_bytes(c(shared, own), x, names(own)))
  }
  list(tables = tables, data = data)
}

# `found$inputs` gets each file that the table names, and any data that stand for it.
model_table <- function(table, path, found) {
  table <- Filter(Negate(is.null), table)
  keys <- names(table)
  if (!all(nzchar(keys)) || anyDuplicated(keys)) {
    place <- paste(c("model", path), collapse = "$")
    refuse("model", sprintf("each item of `%s` needs a name of its own", place))
  }
  Map(function(value, key) {
    model_entry(value, c(path, key), list(key = key, table = table), found)
  }, table, keys)
}

model_entry <- function(x, path, place, found) {
  name <- paste(path, collapse = "$")
  if (stands_for_file(x, place$key)) {
    name <- sprintf("<%s>", name)
    found$inputs[[name]] <- c(place, list(data = x))
    name
  } else if (!is.list(x) || inherits(x, "POSIXlt")) {
    model_vector(x, name, place, found)
  } else if (!is.null(names(x)) && place$key != "waves") {
    model_table(x, path, found)
  } else {
    entry <- function(k) model_entry(x[[k]], sprintf("%s[[%d]]", name, k), place, found)
    lapply(seq_along(x), entry)
  }
}

stands_for_file <- function(x, key) {
  is_data(x) || (key %in% table_keys && is.atomic(x) && !is_text(x))
}

model_vector <- function(x, name, place, found) {
  x <- if (!is.null(x)) as_plain(x, name, "model")
  if (place$key %in% file_keys && is.character(x)) {
    x <- path.expand(x)
    found$inputs[x] <- list(place)
  }
  named <- c("codes", "recode", "select", "subset", "estimation")
  if (place$key %in% named || startsWith(name, "multilevel$")) x else unname(x)
}

# A group's data, under the names that the model gives as files.
group_inputs <- function(group, data, files) {
  if (!is.list(data) || is_data(data) || any(vapply(data, is_text, NA))) {
    refuse("model", sprintf("the group `%s` must be a list of data, by their files' names", group))
  }
  used <- intersect(names(data), names(files))
  inputs <- Map(function(place, own) c(place, list(data = own)), files[used], data[used])
  stats::setNames(inputs, sprintf("%s/%s", group, used))
}

# The bytes of the `wanted` ones among the inputs of one group.
group_bytes <- function(inputs, model, wanted = names(inputs)) {
  check_order(inputs, model)
  Map(function(input, name) {
    x <- input$data
    if (input$key == "events") {
      x <- event_table(x, name, NULL, directed = is.null(input$table[["tie_rule"]]))
    } else if (input$key %in% c("actors", "nodes") && !is_data(x)) {
      x <- data.frame(id = x, row.names = NULL)
    } else if (has_row_numbers(x) && has_old_row_numbers(input, name, inputs, model)) {
      x <- without_row_numbers(x)
    }
    as_bytes(x)
  }, inputs[wanted], wanted)
}
