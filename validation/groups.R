# Responses of two groups, with R's tests of DIF after one purification.
source(commandArgs(TRUE)[1])

mantel_haenszel <- function(score, focal, total) {
  counts <- table(focal, 1 - score, total)
  counts <- counts[, , apply(counts, 3, sum) > 1]
  test <- mantelhaen.test(counts)
  excess <- abs(sum(apply(counts, 3, function(x) x[1, 1] - sum(x[1, ]) * sum(x[, 1]) / sum(x))))
  # R drops the continuity correction where it would overshoot. ETS's formula keeps it, as we do in all but the sparsest tables.
  overshoots <- excess < 0.5
  chi_square <- test$statistic[[1]] * if (overshoots) (1 - 0.5 / excess)^2 else 1
  delta <- -2.35 * log(test$estimate[[1]])
  se <- 2.35 * diff(log(test$conf.int)) / (2 * qnorm(0.975))
  is_slight <- chi_square > qchisq(0.95, 1) && abs(delta) >= 1
  is_large <- is_slight && abs(delta) >= 1.5 && (abs(delta) - 1) / se > 1.645
  list(chi_square = chi_square, overshoots = overshoots, odds_ratio = test$estimate[[1]], delta_se = se,
       class = c("A", "B", "C")[1 + is_slight + is_large])
}

# R has no function for Mantel's test, so this is its definition, from each stratum's covariance matrix.
mantel <- function(score, focal, total) {
  strata <- Filter(function(x) length(unique(x$focal)) == 2, split(data.frame(score, focal), total))
  over_strata <- function(f) sum(sapply(strata, f))
  products <- Reduce(`+`, lapply(strata, function(x) (nrow(x) - 1) * cov(x)))["score", "focal"]
  chi_square <- products^2 / over_strata(function(x) (nrow(x) - 1) * var(x$score) * var(x$focal))
  gaps <- over_strata(function(x) sum(x$focal) * coef(lm(score ~ focal, x))[["focal"]])
  effect <- gaps / over_strata(function(x) sum(x$focal)) / sd(score)
  bands <- (chi_square > qchisq(0.95, 1)) * sum(abs(effect) > c(0.17, 0.25))
  list(chi_square = chi_square, effect_size = effect, class = c("AA", "BB", "CC")[1 + bands])
}

crossing_p <- function(score, focal, total) {
  fit <- glm(score ~ total * focal, binomial, control = list(epsilon = 1e-12, maxit = 100))
  anova(fit, test = "LRT")["total:focal", "Pr(>Chi)"]
}

# An item always counts in its own matching score.
one_pass <- function(data, focal, left_out) {
  lapply(seq_len(ncol(data)), function(i) {
    test <- if (max(data[, i]) == 1) mantel_haenszel else mantel
    test(data[, i], focal, rowSums(data[, !left_out | seq_along(left_out) == i]))
  })
}

case <- function(name, items, data, focal) {
  write_responses(data.frame(group = c("reference", "focal")[1 + focal], data), name)
  first <- one_pass(data, focal, logical(ncol(data)))
  left_out <- sapply(first, `[[`, "class") %in% c("C", "CC")
  if (sum(!left_out) < max(3, ncol(data) / 2)) left_out[] <- FALSE
  tests <- one_pass(data, focal, left_out)
  for (i in which(apply(data, 2, max) == 1)) tests[[i]]$crossing_p <- crossing_p(data[, i], focal, rowSums(data))
  list(name = name, bank = list(items = items), left_out = I(colnames(data)[left_out]), tests = tests)
}

# The focal group is half an SD lower. It finds the first two items harder, and the third is flatter for it.
simulated <- function(name, models) {
  items <- theirs <- draw_items(models)
  for (i in 1:2) {
    position <- intersect(c("b", "thresholds", "steps"), names(items[[i]]))
    theirs[[i]][[position]] <- items[[i]][[position]] + c(1, 0.5)[i]
  }
  theirs[[3]]$a <- items[[3]]$a / 2
  case(name, items, rbind(simulate(items, 1500), simulate(theirs, 1000, -0.5)), rep(0:1, c(1500, 1000)))
}

# These sets have no groups, so people are put into two at random.
at_random <- function(name, set) {
  items <- fitted_items(fit_closely(set$data, MIRT_TYPE[[set$model]]), set$model)
  case(name, items, as.matrix(set$data), rbinom(nrow(set$data), 1, 0.45))
}

sets <- published()[c("LSAT7-2pl", "SAT12-2pl", "Science-grm")]
hand_over(c(
  list(simulated("two-scores", rep(c("2pl", "3pl"), 10)),
       simulated("graded", rep(c("grm", "gpcm"), 5)),
       simulated("mixed", rep(c("grm", "2pl", "3pl", "gpcm"), 4))),
  unname(Map(at_random, names(sets), sets))
))
