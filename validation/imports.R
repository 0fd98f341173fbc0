# The exports that docs/import-rules.md describes, with the curves of the fits that they came from.
source(commandArgs(TRUE)[1])

responses <- function(models) simulate(draw_items(rep_len(models, 8)), 1000, sd = 1.3)

# A fit need not have converged: its export must give its curves wherever it stopped.
from_mirt <- function(models) {
  models <- rep_len(models, 8)
  fit <- mirt(responses(models), 1, unname(MIRT_TYPE[models]), verbose = FALSE, technical = list(NCYCLES = 30))
  whole <- coef(fit, simplify = TRUE)
  export <- function(form, table, sd, write = write.csv, suffix = ".csv", options = character()) {
    file <- paste0(paste(c("mirt", unique(models), form), collapse = "-"), suffix)
    write(table, file)
    theta <- sd * (-3:3)
    curves <- lapply(seq_along(models), function(i) t(probtrace(extract.item(fit, i), matrix(theta))))
    list(row = paste("mirt", form), file = file, options = I(options), theta = theta, curves = curves)
  }
  sd <- sqrt(whole$cov[1])
  polytomous <- intersect(models, c("grm", "gpcm", "pcm"))
  exports <- list(export("coef", whole, sd), export("items", whole$items, 1),
                  export("write.table", whole$items, 1, write.table, ".txt"))
  # With IRTpars, graded and partial credit items look alike, so one table cannot hold both.
  if (length(polytomous) > 1) return(exports)
  options <- sprintf("--model=%s", sub("^pcm", "gpcm", polytomous))
  c(exports, list(export("IRTpars", coef(fit, simplify = TRUE, IRTpars = TRUE), sd, options = options)))
}

# TAM computes the curves anew, as those stored in a fit can be from another iteration than its parameters.
from_tam <- function(models, estimate, ...) {
  data <- responses(models)
  fit <- estimate(data, ..., control = list(maxiter = 30), verbose = FALSE)
  file <- paste0(paste(c("TAM", models), collapse = "-"), ".csv")
  write.csv(fit$item, file)
  p <- TAM::tam_irf_3pl(matrix(-3:3), fit$AXsi, fit$B, fit$guess)
  curves <- lapply(seq_len(ncol(data)), function(i) t(p[, i, seq_len(max(data[, i]) + 1)]))
  list(row = "TAM item", file = file, options = I(character()), theta = -3:3, curves = curves)
}

by_mirt <- list("rasch", c("rasch", "pcm"), "2pl", "3pl", "4pl", "grm", "gpcm", c("3pl", "gpcm"), c("2pl", "grm", "gpcm"))
hand_over(c(do.call(c, lapply(by_mirt, from_mirt)), list(
  from_tam("rasch", TAM::tam.mml),
  from_tam(c("rasch", "pcm"), TAM::tam.mml),
  from_tam("pcm", TAM::tam.mml, irtmodel = "PCM2"),
  from_tam("2pl", TAM::tam.mml.2pl),
  from_tam(c("2pl", "gpcm"), TAM::tam.mml.2pl, irtmodel = "GPCM"),
  from_tam("3pl", TAM::tam.mml.3pl, est.guess = 1:8, guess = rep(0.2, 8))
)))
