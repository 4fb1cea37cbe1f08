right <- targets()

test_that("the targets are counts in the waves", {
  second <- matrices[[2]]
  expect_equal(right[1:3], c(sum(second != matrices[[1]]), sum(second), sum(second * t(second))))
})

test_that("every form of the waves gives the same targets", {
  cube <- array(unlist(matrices), c(30, 30, 2))
  long <- rbind(cbind(tie_lists[[1]], wave = 1), cbind(tie_lists[[2]], wave = 2))
  order <- shuffled(pupils)$id
  forms <- list(
    matrices, cube, aperm(cube, c(3, 1, 2)), cube == 1, long, shuffled(long),
    stats::setNames(matrices, c("spring", "autumn")),
    lapply(matrices, unname),
    lapply(matrices, as.data.frame),
    lapply(matrices, function(wave) wave[as.character(order), ]),
    lapply(1:2, function(k) long[long$wave == k, 1:2]),
    list(in_example("friendship1.csv"), matrices[[2]])
  )
  for (waves in forms) {
    expect_equal(targets(waves), right)
  }
})

test_that("graphs and sparse matrices are waves", {
  skip_if_not_installed("igraph")
  graphs <- lapply(tie_lists, igraph::graph_from_data_frame, vertices = shuffled(pupils))
  expect_equal(targets(graphs), right)
  expect_equal(targets(graphs, actors = graphs[[1]]), right)
  expect_equal(targets(lapply(graphs, igraph::as_adjacency_matrix)), right)
})

test_that("every form of a covariate gives the same targets", {
  mixed <- shuffled(pupils)
  forms <- list(
    pupils$sex, pupils$sex == 2, pupils["sex"], mixed, stats::setNames(mixed$sex, mixed$id),
    stats::setNames(mixed, c("pupil", "sex")),
    c("boy", "girl")[pupils$sex],
    factor(pupils$sex, labels = c("boy", "girl")),
    ordered(pupils$sex, labels = c("low", "high"))
  )
  for (values in forms) {
    expect_equal(targets(actors = pupils$id, sex = list(file = values)), right)
  }
  words <- list(file = c("m", "f")[pupils$sex], codes = c(m = 0, f = 1))
  expect_equal(targets(sex = words), right)
})

test_that("NA is missing", {
  waves <- matrices
  waves[[2]][1, 2:4] <- NA
  found <- as.data.frame(suppressMessages(saom_describe(small_model(waves))))
  expect_equal(found$missing, c(0, 3))
  expect_equal(found$ties, vapply(waves, sum, 0, na.rm = TRUE))
})

test_that("rows in a doubtful order are refused", {
  mixed <- shuffled(pupils)
  expect_equal(targets(actors = mixed, sex = list(file = mixed["sex"])), right)
  expect_error(targets(sex = list(file = mixed["sex"])), "row names", class = "tieflow_data_error")

  skip_if_not_installed("igraph")
  graphs <- lapply(tie_lists, igraph::graph_from_data_frame, vertices = mixed)
  expect_error(targets(graphs, NULL, list(file = pupils$sex)), "give `actors`")
  expect_equal(targets(graphs, NULL, list(file = pupils)), right)
})

test_that("ids match in any encoding", {
  id <- function(numbers) paste0("Ren\u00e9e ", numbers)
  waves <- lapply(tie_lists, function(ties) data.frame(lapply(ties, id)))
  actors <- data.frame(sex = pupils$sex, row.names = iconv(id(pupils$id), "UTF-8", "latin1"))
  expect_equal(targets(waves, actors), right)

  name <- "amiti\u00e9"
  model <- small_model()
  names(model$network) <- iconv(name, "UTF-8", "latin1")
  expect_identical(saom_describe(model)$networks$name, name)
})

test_that("each group has its own data", {
  model <- small_model(c("first", "second"), actors = "pupils")
  model$groups <- list(
    a = list(first = matrices[[1]], second = matrices[[2]], pupils = pupils),
    b = list(first = tie_lists[[2]], second = tie_lists[[1]], pupils = shuffled(pupils))
  )
  found <- as.data.frame(saom_describe(model))
  expect_equal(found$group, c("a", "a", "b", "b"))
  expect_equal(found$ties, vapply(tie_lists, nrow, 0)[c(1, 2, 2, 1)])
})

test_that("a vector of length one is a value or a list, as its key needs", {
  model <- small_model(max_degree = 29, missing = 9)
  model$network$x$effects <- "density"
  model$subset <- list(sex = 1)
  model$covariate <- list()
  expect_equal(suppressMessages(saom_describe(model))$actors, sum(pupils$sex == 1))
})

contacts <- read_example("contacts.csv")

test_that("events may be a file, a frame or a graph", {
  whole <- function(x) suppressMessages(circle(x))[c("records", "circle_links", "cr_mean")]
  expected <- whole(in_example("contacts.csv"))
  expect_equal(whole(contacts), expected)
  expect_equal(whole(shuffled(contacts)), expected)

  skip_if_not_installed("igraph")
  ends <- contacts[c(2, 3, 1)]
  graph <- igraph::graph_from_data_frame(stats::setNames(ends, c("a", "b", "time")), FALSE)
  expect_equal(whole(graph), expected)
  expect_error(growth_fit(graph), "undirected graph", class = "tieflow_data_error")
})

test_that("a day starts at midnight in the zone of the times", {
  days <- function(...) suppressMessages(circle_by_day(...))$days$records
  expected <- days(contacts)
  for (zone in c("UTC", "Asia/Tokyo", "America/St_Johns")) {
    midnight <- as.POSIXct("2020-06-01", zone)
    dated <- contacts
    dated[[1]] <- midnight + contacts[[1]]
    expect_equal(days(dated), expected)
    expect_equal(days(dated, from = midnight + 86400), expected[-1])
  }
})

test_that("dates cut events into waves", {
  first <- as.Date("2020-01-01")
  events <- rbind(cbind(tie_lists[[1]], time = first), cbind(tie_lists[[2]], time = first + 40))
  expect_equal(targets(NULL, events = events, cuts = first + c(0, 30, 60)), right)
})

test_that("a difftime does not lose its unit", {
  contacts[[1]] <- as.difftime(contacts[[1]] / 60, units = "mins")
  expect_error(circle(contacts), "difftime", class = "tieflow_data_error")
})
