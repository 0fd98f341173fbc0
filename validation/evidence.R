# Banks and responses, with mirt's classical statistics, latent mean and SD, and S-X².
source(commandArgs(TRUE)[1])

# `sparse`: some possible score has an expected count below 1, so that pooling matters.
s_x2 <- function(fit) {
  tests <- itemfit(fit, "S_X2", quadpts = 91, theta_lim = c(-9, 9))
  tables <- itemfit(fit, "S_X2", quadpts = 91, theta_lim = c(-9, 9), return.tables = TRUE)
  lapply(seq_len(nrow(tests)), function(i) {
    expected <- tables$E.org[[i]]
    list(value = tests$S_X2[i], df = tests$df.S_X2[i], p = tests$p.S_X2[i],
         sparse = any(expected < 1, na.rm = TRUE))
  })
}

# The correlation of an item with θ (EAP) from the other items.
with_theta <- function(fit, data, i) {
  others <- data
  others[, i] <- NA
  theta <- fscores(fit, response.pattern = others, quadpts = 91, theta_lim = c(-9, 9))[, "F1"]
  cor(data[, i], theta, use = "complete.obs")
}

case <- function(name, bank, data, fit, cells = data) {
  write_responses(cells, name)
  group <- coef(fit, simplify = TRUE)
  found <- list(name = name, bank = bank, mean = group$means[[1]], sd = sqrt(group$cov[1]),
                means = unname(colMeans(data, na.rm = TRUE)))
  if (anyNA(data)) return(c(found, list(with_theta = sapply(seq_len(ncol(data)), with_theta, fit = fit, data = data))))
  classical <- itemstats(data)
  found <- c(found, list(item_rest = classical$itemstats$total.r_if_rm, alpha = classical$overall$alpha,
                         s_x2 = s_x2(fit)))
  if (!is.null(bank$items[[1]]$key)) {
    found$shares <- lapply(seq_len(ncol(cells)), function(i) as.list(prop.table(table(cells[, i]))))
  }
  found
}

# The bank is mirt's calibration of these same people.
calibrated <- function(name, data, model, key = NULL, cells = data) {
  fit <- fit_closely(data, MIRT_TYPE[[model]])
  items <- fitted_items(fit, model)
  for (i in seq_along(key)) items[[i]] <- c(items[[i]], list(options = LETTERS[1:5], key = key[i]))
  calibration <- list(n = nrow(data), converged = TRUE, log_likelihood = extract.mirt(fit, "logLik"))
  case(name, list(calibration = calibration, items = items), data, fit, cells)
}

# The bank is given, and the people are not its population.
given <- function(name, models, design = identity) {
  items <- draw_items(models)
  data <- design(simulate(items, 2000, runif(1, -0.6, 0.6), runif(1, 0.7, 1.3)))
  case(name, list(items = items), data, fixed_model(items, data = data))
}

multiple_choice <- function() {
  data <- simulate(draw_items(rep("2pl", 8)), 4000)
  key <- sample(5, ncol(data), replace = TRUE)
  cells <- data
  cells[] <- LETTERS[(key[col(data)] - 1 + (1 - data) * sample(4, length(data), TRUE, 4:1)) %% 5 + 1]
  calibrated("options", data, "2pl", LETTERS[key], cells)
}

mixed <- rep(c("2pl", "3pl", "grm", "gpcm"), 3)
sets <- published()
sat12_cells <- sapply(SAT12, function(chosen) c(LETTERS[1:5], NA, NA, "")[chosen])
hand_over(list(
  given("mixed", mixed),
  given("booklets", mixed, in_booklets),
  multiple_choice(),
  calibrated("graded", simulate(draw_items(rep("grm", 5)), 10000), "grm"),
  calibrated("LSAT7", sets$`LSAT7-2pl`$data, "2pl"),
  calibrated("SAT12", sets$`SAT12-2pl`$data, "2pl", LETTERS[SAT12_KEY], sat12_cells),
  calibrated("Science-grm", sets$`Science-grm`$data, "grm"),
  calibrated("Science-gpcm", sets$`Science-gpcm`$data, "gpcm")
))
