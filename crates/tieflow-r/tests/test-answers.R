model <- in_example("model.toml")
truth <- in_example("truth.json")

test_that("arrays, graphs and the frame have the rows of the file", {
  path <- withr::local_tempfile(fileext = ".csv")
  saom_simulate(model, truth, networks = path, runs = 20, seed = 1)
  kept <- saom_simulate(model, truth, networks = TRUE, runs = 20, seed = 1)
  texts <- c(group = "character", actor = "character", alter = "character")
  file <- read.csv(path, colClasses = texts, na.strings = "")
  expect_equal(simulated_frame(kept), file)
  rows <- file[file$run == 7 & file$period == 2, ]
  ties <- rows[!is.na(rows$alter), ]
  array <- simulated_array(kept, "friendship", 2)[, , 7]
  expect_equal(c(sum(array), sum(array[cbind(ties$actor, ties$alter)])), rep(nrow(ties), 2))
  graph <- simulated_graph(kept, "friendship", run = 7, period = 2)
  expect_equal(graph$d, data.frame(from = ties$actor, to = ties$alter))
  expect_equal(graph$vertices$delinquency, rows$value[is.na(rows$alter)])
  expect_equal(unname(simulated_array(kept, "delinquency", 2)[, 7]), graph$vertices$delinquency)
  expect_error(simulated_array(kept, "friendship"), "1 to 3", class = "tieflow_argument_error")
  expect_error(simulated_frame(saom_simulate(model, truth, runs = 2)), "networks = TRUE")
})

test_that("decompositions, choices and scenarios are tables", {
  shares <- as.data.frame(saom_decompose(model, truth, runs = 100))
  expect_equal(unname(rowSums(shares[startsWith(names(shares), "shares.")])), c(1, 1))
  options <- as.data.frame(saom_choices(model, truth, period = 1, actor = c(1, 2)))
  expect_equal(c(tapply(options$probability, options[c("variable", "actor")], sum)), rep(1, 4))
  found <- saom_what_if(model, truth, set = "delinquency = 1", top = 5, hold = TRUE, runs = 100)
  rows <- as.data.frame(found)
  expect_equal(rows$scenario.estimate[rows$measure == "mean" & rows$actors == "changed"], 1)
  expect_error(saom_what_if(model, truth), "`set`", class = "tieflow_argument_error")
})
