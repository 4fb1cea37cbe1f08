# Statistics of the user's own, for goodness of fit.

# The names of some functions, which R keeps as an attribute.
as_statistics <- function(x, name) {
  if (is.null(x)) {
    return(NULL)
  }
  if (is.function(x)) {
    x <- list(own = x)
  }
  has_names <- length(x) == 0 || (!is.null(names(x)) && all(nzchar(names(x))))
  if (!is.list(x) || !has_names || !all(vapply(x, is.function, NA))) {
    refuse("argument", sprintf("`%s` must be a function, or a list of functions with names", name))
  }
  structure(as.character(names(x)), functions = x)
}

as_table <- function(x, name) {
  if (is.null(x) || is_text(x)) {
    return(as_path(x, name))
  }
  if (!is.data.frame(x)) {
    refuse("argument", sprintf("`%s` must be a path or a data frame", name))
  }
  row.names(x) <- NULL
  list(name = sprintf("<%s>", name), data = as_bytes(x))
}

# The values of one of the functions for each of some ends.
own_values <- function(news, functions) {
  name <- names(functions)[[news$statistic]]
  statistic <- functions[[news$statistic]]
  lapply(news$ends, function(fields) labelled(statistic(period_end(fields)), name))
}

# The matrices are made only if they are read, as those of a large network may not fit in memory.
period_end <- function(fields) {
  as_matrix <- function(edges, alters) replace(matrix(0L, length(fields$actors), alters), edges, 1L)
  end <- list2env(fields[names(fields) != "alters"], parent = emptyenv())
  delayedAssign("networks", Map(as_matrix, fields$edges, fields$alters), assign.env = end)
  end
}

# A value without a name has its index.
labelled <- function(values, name) {
  if (is.list(values)) {
    values <- unlist(values)
  }
  if (!is.numeric(values) && !is.logical(values)) {
    text <- sprintf("the statistic `%s` must give numbers, not a %s", name, class(values)[1])
    refuse("argument", text)
  }
  labels <- names(values)
  if (length(dim(values)) > 1) {
    sides <- dimnames(provideDimnames(values, base = list(paste(seq_len(max(dim(values), 1))))))
    labels <- do.call(paste, c(unname(expand.grid(sides)), sep = ", "))
  } else if (is.null(labels)) {
    labels <- character(length(values))
  }
  labels <- ifelse(nzchar(labels), paste(labels), seq_along(labels))
  as_utf8(structure(as.double(values), names = as.character(labels)))
}
