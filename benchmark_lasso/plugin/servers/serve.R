# Runs a solver's program in R. bridge.py describes the exchange.
local({
  requests <- file("stdin", "rb")
  replies <- file("/dev/fd/3", "wb", raw = TRUE)
  say <- function(...) writeBin(charToRaw(paste0(sprintf(...), "\n")), replies)
  processor_time <- function() sum(proc.time()[1:2])

  pose <- function(problem) {
    shape <- c(problem[["n_samples"]], problem[["n_features"]])
    if (is.null(problem[["indptr"]])) {
      dim(problem$X) <- shape
    } else {
      problem$X <- Matrix::sparseMatrix(
        problem$indices, p = problem$indptr, x = problem$X, dims = shape, index1 = FALSE
      )
    }
    problem$fit_intercept <- problem$fit_intercept == 1
    problem
  }

  answer <- function(solve, problem, stop_val) {
    cpu <- processor_time()
    started <- Sys.time()
    fit <- solve(problem, stop_val)
    ended <- Sys.time()
    cpu <- processor_time() - cpu
    numbers <- as.double(c(as.matrix(fit[[1]]), fit[[2]]))
    say("solved %.9f %.9f %d", as.double(ended) - as.double(started), cpu, length(numbers))
    writeBin(numbers, replies)
    flush(replies)
  }

  serve <- function() {
    options(warn = -1)
    program <- new.env(parent = globalenv())
    source(commandArgs(trailingOnly = TRUE)[1], local = program, chdir = TRUE)
    solve <- compiler::cmpfun(get("solve", program, inherits = FALSE))
    say("ready")
    flush(replies)
    problem <- list()
    while (length(line <- readLines(requests, 1))) {
      words <- regmatches(line, regexec("^(\\S+) (\\S+) (.*)$", line))[[1]][-1]
      value <- switch(words[2],
        number = as.double(words[3]),
        text = words[3],
        float64 = readBin(requests, "double", as.double(words[3])),
        int32 = readBin(requests, "integer", as.double(words[3]))
      )
      if (words[1] == "new") {
        problem <- list()
        gc()
      } else if (words[1] == "stop_val") {
        if (is.null(dim(problem$X))) problem <- pose(problem)
        answer(solve, problem, value)
      } else {
        problem[[words[1]]] <- value
      }
    }
  }

  tryCatch(serve(), error = function(error) {
    say("error %s", gsub("\\s+", " ", conditionMessage(error)))
  })
  close(replies)
})
