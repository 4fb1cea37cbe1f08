# The engine of the vignette. That is written in HTML, so that building it needs no other package.
# Building it runs its code, and copies it.

# The vignette's code. Blocks of the class `rsiena` run only where RSiena is installed.
vignette_code <- function(file) {
  page <- paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
  blocks <- regmatches(page, gregexpr("(?s)<pre class=.*?</pre>", page, perl = TRUE))[[1]]
  code <- gsub("&lt;", "<", gsub("<[^>]*>", "", blocks), fixed = TRUE)
  guarded <- sprintf("if (requireNamespace(\"RSiena\", quietly = TRUE)) {%s}", code)
  ifelse(startsWith(blocks, "<pre class=\"rsiena\">"), guarded, code)
}

register_vignette_engine <- function(package) {
  tools::vignetteEngine("html",
    weave = function(file, ...) {
      eval(str2expression(vignette_code(file)), new.env(parent = globalenv()))
      file.copy(file, sub("Rhtml$", "html", basename(file)), overwrite = TRUE)
    },
    tangle = function(...) NULL,
    pattern = "[.]Rhtml$",
    package = package
  )
}
