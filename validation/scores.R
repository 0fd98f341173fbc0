# Banks and responses, with mirt's scores for each person and each total, and Lee's indices from mirt's curves.
source(commandArgs(TRUE)[1])

CUT <- 0.4
IGNORED_SHORTFALL <- 1e-4  # part of the definition of a passing total

# The share of the population whom the passing total puts on their true side, and whom two such tests treat alike.
classification <- function(model, count) {
  passing <- ceiling(expected.test(model, matrix(CUT)) - IGNORED_SHORTFALL)
  passes <- function(theta) {
    chances <- matrix(1, length(theta))
    for (i in seq_len(count)) {
      p <- probtrace(extract.item(model, i), matrix(theta))
      grown <- matrix(0, length(theta), ncol(chances) + ncol(p) - 1)
      for (k in seq_len(ncol(p))) {
        columns <- k - 1 + seq_len(ncol(chances))
        grown[, columns] <- grown[, columns] + chances * p[, k]
      }
      chances <- grown
    }
    rowSums(chances[, -seq_len(passing), drop = FALSE])
  }
  mean_of <- function(f, from, to) integrate(function(theta) f(passes(theta)) * dnorm(theta), from, to, rel.tol = 1e-9)$value
  list(total = passing, accuracy = mean_of(function(p) 1 - p, -8, CUT) + mean_of(identity, CUT, 8),
       consistency = mean_of(function(p) p^2 + (1 - p)^2, -8, 8))
}

case <- function(name, models, D = 1, thin = identity) {
  items <- draw_items(models)
  model <- fixed_model(items, D)
  data <- thin(simulate(items, 150))
  write_responses(data, name)
  of_people <- function(...) fscores(model, response.pattern = data, quadpts = 241, theta_lim = c(-6, 6), ...)
  table <- fscores(model, method = "EAPsum", full.scores = FALSE, quadpts = 241, theta_lim = c(-6, 6), verbose = FALSE)
  found <- list(name = name, bank = list(D = D, cut_scores = list(pass = CUT), items = items),
                eap = of_people(method = "EAP")[, c("F1", "SE_F1")], table = cbind(table$F1, table$SE_F1),
                passing = classification(model, length(items)))
  # With guessing, mirt's WLE is not Warm's. Its error is the weighted likelihood's curvature, and ours 1/√I.
  if (!"3pl" %in% models) {
    theta <- of_people(method = "WLE")[, "F1"]
    information <- testinfo(model, matrix(theta), individual = TRUE) * !is.na(data)
    found$wle <- cbind(theta, 1 / sqrt(rowSums(information)))
  }
  found
}

mixed <- rep(c("2pl", "grm", "gpcm"), 5)
hand_over(c(
  lapply(c("rasch", "2pl", "3pl", "grm", "gpcm"), function(model) case(model, rep(model, 15))),
  list(case("mixed-D", mixed, D = 1.7), case("mixed-booklets", mixed, thin = in_booklets))
))
