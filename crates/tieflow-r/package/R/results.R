# A result is a list with the fields of its command's JSON. Its report is an attribute.

run_command <- function(command, inputs, settings, out) {
  class <- c(paste0("tieflow_", gsub(" ", "_", command, fixed = TRUE)), "tieflow_result")
  if (command == "saom pool") {
    class[1] <- "tieflow_saom_fit"
  }
  as_result <- function(value) {
    report <- value[c("json", "text", "html", "tables")]
    structure(c(value$fields, value$more), report = report, class = class)
  }
  native(command, c(inputs, list(out = as_path(out, "out"))), settings, as_result)
}

fields <- function(result) {
  unclass(result)[names(result)]
}

format.tieflow_result <- function(x, as = c("text", "json", "html", "latex", "markdown", "csv"),
                                  ...) {
  report <- attr(x, "report")
  as <- match.arg(as)
  switch(as,
    latex = report$tables$tex,
    markdown = report$tables$md,
    csv = report$tables$csv,
    report[[as]]
  )
}

print.tieflow_result <- function(x, ...) {
  text <- format(x)
  if (nzchar(text)) cat(text) else print(fields(x), ...)
  invisible(x)
}

toLatex.tieflow_result <- function(object, ...) {
  structure(as.character(unlist(strsplit(format(object, "latex"), "\n"))), class = "Latex")
}

# The field that has the main table of each kind of result.
main_tables <- c(
  tieflow_saom_fit = "parameters",
  tieflow_saom_simulate = "parameters",
  tieflow_saom_gof = "tests",
  tieflow_saom_test = "score_tests",
  tieflow_saom_meta = "parameters",
  tieflow_saom_multilevel = "parameters",
  tieflow_saom_power = "parameters",
  tieflow_saom_decompose = "decompositions",
  tieflow_saom_what_if = "outcomes",
  tieflow_saom_effects = "effects",
  tieflow_circle_by_day = "days",
  tieflow_dcfm_fit = "actors"
)

as.data.frame.tieflow_result <- function(x, ...) {
  field <- main_tables[class(x)[1]]
  if (is.na(field)) as_row(fields(x)) else as.data.frame(x[[field]])
}

# The single values of a list, with names such as `joint.alpha`.
as_row <- function(x) {
  singles <- function(x) {
    if (is.list(x) && !is.data.frame(x) && !is.null(names(x))) {
      do.call(c, lapply(x, singles))
    } else if (is.atomic(x) && length(x) == 1) {
      list(x)
    }
  }
  list2DF(singles(x))
}

# Frames one below the other. A column that one lacks is `NA` there.
bind_frames <- function(frames) {
  columns <- unique(unlist(lapply(frames, names)))
  completed <- lapply(frames, function(frame) {
    frame[setdiff(columns, names(frame))] <- NA
    frame[columns]
  })
  as.data.frame(do.call(rbind, unname(completed)))
}

as.data.frame.tieflow_saom_table <- function(x, ...) {
  bind_frames(Map(function(name, own) cbind(fit = name, own), x$fits$name, x$fits$parameters))
}

as.data.frame.tieflow_saom_describe <- function(x, ...) {
  of_panel <- function(networks, group) {
    rows <- function(name, waves) cbind(group, network = name, wave = seq_len(nrow(waves)), waves)
    bind_frames(Map(rows, networks$name, networks$waves))
  }
  groups <- x[["groups"]]
  if (length(groups) == 0) {
    return(of_panel(x[["networks"]], NA_character_))
  }
  bind_frames(Map(of_panel, groups$networks, groups$group))
}

parameter_names <- function(fit) {
  own <- fit$parameters
  kind <- ifelse(own[["function"]] == "evaluation", "", paste0(own[["function"]], ", "))
  paste0(own$variable, ": ", kind, own$effect)
}

coef.tieflow_saom_fit <- function(object, ...) {
  stats::setNames(as.numeric(object$parameters$estimate), parameter_names(object))
}

vcov.tieflow_saom_fit <- function(object, ...) {
  names <- parameter_names(object)
  covariance <- if (is.matrix(object[["covariance"]])) object[["covariance"]] else NA
  matrix(as.numeric(covariance), length(names), length(names), dimnames = list(names, names))
}

coef.tieflow_saom_multilevel <- function(object, ...) {
  stats::setNames(as.numeric(object$parameters$mean), parameter_names(object))
}

as.array.tieflow_saom_multilevel <- function(x, ...) {
  draws <- simplify2array(lapply(x$draws, t), except = NULL)
  dimnames(draws) <- list(iteration = NULL, chain = NULL, variable = names(x$draws))
  draws
}

multilevel_draws <- function(x, ...) {
  posterior::as_draws_array(as.array(x))
}
