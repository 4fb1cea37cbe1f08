# Writes the R files of the tests, with R 4.5 and the packages Matrix, network, igraph, haven
# and RSiena: Rscript make.R
ids <- c("ann", "bo", "Zo\u00eb", "di")
wave <- function(...) {
  x <- matrix(0, 4, 4, dimnames = list(ids, ids))
  x[rbind(...)] <- 1
  x
}
w1 <- wave(c(1, 2), c(2, 1), c(3, 1))
w2 <- wave(c(1, 3), c(4, 2))
both <- list(spring = w1, autumn = w2[4:1, c(2, 1, 4, 3)])
cube <- array(c(w1, w2), c(4, 4, 2), list(ids, ids, NULL))
sparse <- Matrix::Matrix(w1, sparse = TRUE)
triplets <- as(sparse, "TsparseMatrix")
mutual <- Matrix::Matrix(pmax(w1, t(w1)), sparse = TRUE)
net <- network::network(w1)
net[4, 1] <- NA
clubs <- network::network(
  matrix(c(1, 0, 0, 1, 0, 0, 1, 1), 4, dimnames = list(ids, c("art", "gym"))),
  bipartite = TRUE, directed = FALSE
)
bare <- unname(w1 == 1)
pupils <- data.frame(
  id = iconv(ids, "UTF-8", "latin1"), sex = factor(c("girl", "boy", "girl", NA)),
  age = c(12.5, NA, 1.125, 13),
  drink = ordered(c("never", "weekly", "daily", "never"), c("never", "weekly", "daily")),
  seat = as.character(1:4), twice = 1, twice = 2, check.names = FALSE
)[c(2, 1, 4, 3), ]
age <- c(ann = 12.5, bo = NA, "Zo\u00eb" = 1.125, di = 13)
mail <- data.frame(
  from = c(1, 3), to = 2:1,
  time = as.POSIXct(c("2009-06-29 10:00", "2009-06-30 10:00"), "Europe/Paris")
)
days <- transform(mail, time = as.Date(time))
# A workspace has code too, which the reader must pass over.
code <- compiler::cmpfun(function(x, ...) {
  for (k in x) if (k > 1) print(k)
  function() sum(x)
})
save(code, w1, both, cube, sparse, triplets, mutual, net, clubs, bare, pupils, age, mail, days,
  file = "study.RData"
)
saveRDS(list(w1, w2), "waves.rds", version = 2)

stack <- aperm(unname(cube), c(3, 1, 2))
unnamed <- Matrix::Matrix(`dimnames<-`(w1, list(NULL, paste0("V", 1:4))), sparse = TRUE)
apart <- dist(setNames(c(0, 1, 3, 7), ids))
symmetric <- Matrix::Matrix(as.matrix(apart), sparse = FALSE)
packed <- Matrix::pack(symmetric)
triangular <- Matrix::triu(symmetric)
ratings <- replace(w1, 2:3, 2)
rated <- igraph::graph_from_adjacency_matrix(ratings, weighted = "rating")
coded <- network::network(ratings, ignore.eval = FALSE, names.eval = "rating")
nodes <- igraph::graph_from_adjacency_matrix(w1)
igraph::vertex_attr(nodes) <- list(name = factor(ids, rev(ids)), age = unname(age))
declared <- data.frame(id = ids)
declared$marks <- haven::labelled_spss(
  c(1, 95, 8, 3), c(good = 3), na_values = 8, na_range = c(90, 99)
)
save(stack, unnamed, apart, symmetric, packed, triangular, rated, coded, nodes, declared,
  file = "graphs.RData"
)

draws <- numeric(34e6)
runs <- as.list(rep(1, 10001))
save(draws, runs, w1, file = "large.RData", compress = "zstd")

library(RSiena)
friends <- sienaDependent(unname(cube))
clubs <- array(c(1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0), c(4, 2, 2))
clubs <- sienaDependent(clubs, type = "bipartite", nodeSet = c("Actors", "teams"))
drink <- sienaDependent(cbind(c(1, 2, 3, 1), c(2, NA, 1, 3)), type = "behavior")
years <- coCovar(unname(age))
fee <- coCovar(c(5, 8), centered = FALSE, nodeSet = "teams")
near <- coDyadCovar(as.matrix(apart))
spells <- list(c(1, 2), c(1, 2), c(1, 2), c(1.5, 2))
moves <- sienaCompositionChange(spells)
sets <- list(sienaNodeSet(4, "Actors"), sienaNodeSet(2, "teams"))
study <- sienaDataCreate(friends, clubs, drink, years, fee, near, moves, nodeSets = sets)
classes <- sienaGroupCreate(list(
  sienaDataCreate(friends, years),
  sienaDataCreate(friends = sienaDependent(unname(cube[, , 2:1])), years = coCovar(unname(age) + 3))
))
leavers <- sienaDataCreate(friends, moves = sienaCompositionChange(spells, option = 2))
square <- sienaDependent(unname(cube), type = "bipartite", nodeSet = c("Actors", "teams"))
save(study, classes, leavers, square, file = "siena.RData")
