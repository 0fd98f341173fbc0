# What the subjects share. Each is run in its own folder, with this file and the seed as arguments.
suppressPackageStartupMessages(library(mirt))
set.seed(as.integer(commandArgs(TRUE)[2]))

MIRT_TYPE <- c(rasch = "Rasch", pcm = "Rasch", `2pl` = "2PL", `3pl` = "3PL", `4pl` = "4PL", grm = "graded", gpcm = "gpcm")

hand_over <- function(value) jsonlite::write_json(value, "theirs.json", auto_unbox = TRUE, digits = NA, na = "null")

write_responses <- function(data, name) write.csv(data, paste0(name, ".csv"), row.names = FALSE, na = "")

# Items, as in a bank. Those with steps or thresholds have three to five categories.
draw_items <- function(models) {
  lapply(seq_along(models), function(i) {
    model <- models[i]
    b <- runif(1, -1.2, 1.2)
    count <- sample(2:4, 1)
    spaced <- b / 2 + 0.7 * (seq_len(count) - (count + 1) / 2) + runif(count, -0.2, 0.2)
    item <- list(id = paste0("Q", i), model = model)
    if (!model %in% c("rasch", "pcm")) item$a <- runif(1, 0.8, 1.8)
    if (model == "grm") item$thresholds <- spaced
    else if (model %in% c("pcm", "gpcm")) item$steps <- spaced + runif(count, -0.4, 0.4)
    else item$b <- b
    if (model %in% c("3pl", "4pl")) item$c <- runif(1, 0.1, 0.25)
    if (model == "4pl") item$u <- runif(1, 0.85, 0.98)
    item
  })
}

# A mirt model that holds these items fixed; mirt itself turns them into slopes and intercepts.
# Given data, it estimates the people's mean and variance.
fixed_model <- function(items, D = 1, data = NULL) {
  ids <- paste0("Q", seq_along(items))
  positions <- lapply(items, function(item) c(item[["b"]], item[["thresholds"]], item[["steps"]]))
  types <- unname(MIRT_TYPE[sapply(items, `[[`, "model")])
  types[types == "Rasch"] <- ifelse(lengths(positions) > 1, "gpcm", "2PL")[types == "Rasch"]
  estimating <- !is.null(data)
  if (!estimating) data <- sapply(setNames(lengths(positions), ids), function(top) rep_len(0:top, 200))
  values <- mirt(data, 1, types, pars = "values")
  for (i in seq_along(items)) {
    item <- modifyList(list(a = 1, c = 0, u = 1), items[[i]])
    given <- c(a = D * item$a, b = positions[[i]])
    if (!types[i] %in% c("graded", "gpcm")) given <- c(given, g = item$c, u = item$u)
    converted <- traditional2mirt(given, types[i], length(positions[[i]]) + 1)
    rows <- which(values$item == ids[i])
    values$value[rows] <- converted[values$name[rows]]
  }
  values$est <- estimating & values$item == "GROUP"
  if (estimating) fit_closely(data, types, pars = values) else mirt(data, 1, types, pars = values, TOL = NaN)
}

# mirt's defaults stop early and end the grid at ±6, which is too near for a population with an SD above 1.
fit_closely <- function(data, types, model = 1, ...) {
  fit <- mirt(data, model, types, TOL = 1e-7, quadpts = 91, verbose = FALSE,
              technical = list(NCYCLES = 20000, theta_lim = c(-9, 9)), ...)
  stopifnot(extract.mirt(fit, "converged"))
  fit
}

simulate <- function(items, people, mean = 0, sd = 1) {
  data <- simdata(model = fixed_model(items), Theta = matrix(rnorm(people, mean, sd)))
  colnames(data) <- sapply(items, `[[`, "id")
  data
}

# Three booklets, each without a third of the items.
in_booklets <- function(data) replace(data, row(data) %% 3 == col(data) %% 3, NA)

# As on the help page of SAT12.
SAT12_KEY <- c(1, 4, 5, 2, 3, 1, 2, 1, 3, 1, 2, 4, 2, 1, 5, 3, 4, 4, 1, 4, 3, 3, 4, 1, 3, 5, 1, 3, 1, 5, 4, 5)

# The data sets that come with mirt, scored from 0, and a model for each.
published <- function() {
  list(
    `LSAT7-2pl` = list(data = expand.table(LSAT7), model = "2pl"),
    `SAT12-2pl` = list(data = key2binary(SAT12, SAT12_KEY), model = "2pl"),
    `Science-grm` = list(data = Science - 1, model = "grm"),
    `Science-gpcm` = list(data = Science - 1, model = "gpcm")
  )
}

# The priors of docs/calibration.md. mirt puts that of g on its logit.
# They would not be ours for a GPCM item, where mirt's d are running sums of our intercepts.
with_priors <- function(values) {
  priors <- list(`^a1$` = c(1, 1.5), `^d` = c(0, 4), `^g$` = c(-1.4, 0.6))
  for (name in names(priors)) {
    rows <- values$est & grepl(name, values$name)
    values[rows, c("prior.type", "prior_1", "prior_2")] <- list("norm", priors[[name]][1], priors[[name]][2])
  }
  values
}

# For a GPCM item's first step, mirt 1.46.1 prints an error that its own covariance matrix does not give.
step_errors <- function(fit, id) {
  values <- mod2values(fit)
  free <- values[values$item == id & values$est, ]
  labels <- paste(free$name, free$parnum, sep = ".")
  step <- function(par, k) -diff(c(0, par[-1]))[k] / par[1]
  sapply(seq_along(labels[-1]), function(k) DeltaMethod(step, free$value, vcov(fit)[labels, labels], k = k)$se)
}

# Each item's estimates and standard errors, by the names that a bank gives them.
estimates <- function(fit, models, coefficients = coef(fit, IRTpars = TRUE, printSE = TRUE)) {
  tables <- head(coefficients, -1)
  unname(Map(function(id, table, model) {
    named <- function(row) {
      position <- switch(model, grm = "thresholds", pcm = , gpcm = "steps", "b")
      found <- setNames(list(unname(row[startsWith(names(row), "b")])), position)
      if (!model %in% c("rasch", "pcm")) found$a <- row[["a"]]
      if (model == "3pl") found$c <- row[["g"]]
      found
    }
    list(id = id, model = model, parameters = named(table[1, ]), se = if (nrow(table) > 1) named(table[2, ]))
  }, names(tables), tables, models))
}

# A fit's estimates, as a bank's items.
fitted_items <- function(fit, model) {
  lapply(estimates(fit, model), function(item) c(item[c("id", "model")], item$parameters))
}

# Each item's difficulty or steps in a TAM fit, by the name that a bank gives them.
tam_positions <- function(fit, data) {
  lapply(seq_len(ncol(data)), function(i) {
    steps <- -diff(fit$AXsi[i, seq_len(max(data[, i], na.rm = TRUE) + 1)])
    setNames(list(steps), if (length(steps) > 1) "steps" else "b")
  })
}
