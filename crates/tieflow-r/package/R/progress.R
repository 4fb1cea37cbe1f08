# Progress in the console.

# A console has one line that is drawn again. A log gets a new line now and then.
progress_bar <- function(is_shown) {
  is_console <- interactive() || isatty(stderr())
  pause <- if (is_console) 0.2 else 2
  clock <- function() proc.time()[["elapsed"]]
  start <- clock()
  last <- start
  width <- 0

  show <- function(news) {
    if (!is_shown || clock() - last < pause) {
      return()
    }
    last <<- clock()
    line <- sprintf("%4.0fs %d/%d %s", last - start, news$done, news$runs, news$activity)
    if (is_console) {
      line <- strtrim(line, getOption("width") - 1)
      write_progress("\r", format(line, width = width))
      width <<- nchar(line, "width")
    } else {
      write_progress(line, "\n")
      pause <<- min(2 * pause, 60)
    }
  }

  clear <- function() {
    if (width > 0) {
      write_progress("\r", strrep(" ", width), "\r")
    }
    width <<- 0
  }

  list(show = show, clear = clear)
}

write_progress <- function(...) {
  cat(..., sep = "", file = stderr())
  utils::flush.console()
}
