write_example <- function(folder = "tieflow-example") {
  native("example", list(folder = as_path(folder, "folder")))
  folder
}
