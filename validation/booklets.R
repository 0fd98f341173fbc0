# Booklets for groups of different ability, with the estimates of mirt's multipleGroup.
source(commandArgs(TRUE)[1])

GROUPS <- list(
  list(items = 1:10, people = 700, mean = -0.8, sd = 0.8),
  list(items = 5:14, people = 500, mean = 0.1, sd = 0.6),
  list(items = 9:18, people = 600, mean = 0.8, sd = 0.9)
)
ANCHORS <- c(1, 5, 6, 9, 13, 18)

in_targeted_booklets <- function(items) {
  do.call(rbind, lapply(GROUPS, function(group) {
    data <- simulate(items, group$people, group$mean, group$sd)
    data[, -group$items] <- NA
    data
  }))
}

# mirt holds its first group at mean 0 and SD 1, or at mean 0 if the slopes are fixed. Anchors free that group too.
by_mirt <- function(data, items, models, anchored) {
  group <- factor(rep(seq_along(GROUPS), sapply(GROUPS, `[[`, "people")))
  estimated <- if (anchored) colnames(data)[-ANCHORS] else colnames(data)
  fit_with <- function(...) {
    multipleGroup(data, 1, group, itemtype = unname(MIRT_TYPE[models]), TOL = 1e-7, quadpts = 91, verbose = FALSE,
                  invariance = c(estimated, "free_means", "free_var"),
                  technical = list(NCYCLES = 20000, theta_lim = c(-9, 9)), ...)
  }
  values <- fit_with(pars = "values")
  if (anchored) {
    known <- mod2values(fixed_model(items))
    rows <- values$item %in% colnames(data)[ANCHORS]
    values$value[rows] <- known$value[match(paste(values$item, values$name)[rows], paste(known$item, known$name))]
    values$est[rows] <- FALSE
    values$est[values$item == "GROUP"] <- TRUE
  }
  fit <- fit_with(pars = values, SE = anchored, SE.type = "Oakes")
  stopifnot(extract.mirt(fit, "converged"))
  found <- estimates(fit, models, coef(fit, IRTpars = TRUE, printSE = TRUE)[[1]])
  groups <- unname(coef(fit, simplify = TRUE))
  list(items = if (anchored) found[-ANCHORS] else found, log_likelihood = extract.mirt(fit, "logLik"),
       means = sapply(groups, function(each) each$means[[1]]), sds = sapply(groups, function(each) sqrt(each$cov[1])),
       parameters = extract.mirt(fit, "nest"))
}

case <- function(name, models, anchored = FALSE) {
  items <- draw_items(rep_len(models, 18))
  data <- in_targeted_booklets(items)
  write_responses(data, name)
  list(name = name, models = I(models), old = if (anchored) list(items = items[ANCHORS]),
       fit = by_mirt(data, items, rep_len(models, 18), anchored))
}

hand_over(list(
  case("rasch", c("rasch", "pcm")),
  case("2pl", "2pl"),
  case("gpcm", c("2pl", "gpcm")),
  case("grm", "grm"),
  case("anchored", c("2pl", "grm"), anchored = TRUE)
))
