# Two banks with the same anchors, and the linking constants by their definitions, on mirt's curves.
source(commandArgs(TRUE)[1])

THETA <- seq(-4, 4, length.out = 161)
POSITIONS <- c("b", "thresholds", "steps")

# The same items on another scale and with another D, as a second sample would estimate them.
recalibrated <- function(items, A, B, D) {
  lapply(items, function(item) {
    item$a <- item$a * A / D * exp(rnorm(1, 0, 0.1))
    for (name in intersect(POSITIONS, names(item))) item[[name]] <- (item[[name]] - B) / A + rnorm(1, 0, 0.1)
    item
  })
}

# An item with two scores has one curve.
curves <- function(model, count, theta) {
  lapply(seq_len(count), function(i) {
    p <- probtrace(extract.item(model, i), matrix(theta))
    if (ncol(p) == 2) p[, 2] else p
  })
}

constants <- function(old, new, D) {
  slopes <- function(items) sapply(items, `[[`, "a")
  locations <- function(items) unlist(lapply(items, function(item) item[intersect(POSITIONS, names(item))]))
  with_B <- function(A) c(A, mean(locations(old)) - A * mean(locations(new)))
  was <- fixed_model(old)
  now <- fixed_model(new, D)
  minimum <- function(gaps) {
    loss <- function(x) sum(dnorm(THETA) * gaps((THETA - x[2]) / x[1])^2)
    optim(c(1, 0), loss, control = list(reltol = 1e-15, maxit = 2000))$par
  }
  old_curves <- unlist(curves(was, length(old), THETA))
  old_total <- expected.test(was, matrix(THETA))
  list(`mean-mean` = with_B(D * mean(slopes(new)) / mean(slopes(old))),
       `mean-sigma` = with_B(sd(locations(old)) / sd(locations(new))),
       haebara = minimum(function(theta) unlist(curves(now, length(new), theta)) - old_curves),
       `stocking-lord` = minimum(function(theta) expected.test(now, matrix(theta)) - old_total))
}

case <- function(name, models, D = 1) {
  old <- draw_items(models)
  new <- recalibrated(old, runif(1, 0.8, 1.3), runif(1, -0.6, 0.6), D)
  list(name = name, old = list(items = old), new = list(D = D, items = new), methods = constants(old, new, D))
}

hand_over(c(
  lapply(c("2pl", "3pl", "grm", "gpcm"), function(model) case(model, rep(model, 12))),
  list(case("mixed-D", rep(c("2pl", "3pl", "grm", "gpcm"), 3), D = 1.7))
))
