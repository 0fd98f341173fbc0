# Simulated and published responses, with mirt's and TAM's estimates.
source(commandArgs(TRUE)[1])

by_mirt <- function(data, models, priors) {
  types <- unname(MIRT_TYPE[models])
  values <- if (priors) with_priors(mirt(data, 1, types, pars = "values"))
  fit <- fit_closely(data, types, pars = values, SE = TRUE, SE.type = "Oakes")
  items <- estimates(fit, models)
  for (i in which(models == "gpcm")) items[[i]]$se$steps <- step_errors(fit, items[[i]]$id)
  list(items = items, log_likelihood = extract.mirt(fit, "logLik"), variance = coef(fit, simplify = TRUE)$cov[1])
}

# TAM's standard errors leave out the covariances between parameters, so they are not ours.
by_tam <- function(data) {
  control <- list(nodes = seq(-9, 9, 0.2), conv = 1e-7, convD = 1e-8, convM = 1e-7, maxiter = 5000)
  fit <- TAM::tam.mml(data, control = control, verbose = FALSE)
  items <- Map(function(id, position) list(id = id, parameters = position), colnames(data), tam_positions(fit, data))
  list(items = unname(items), log_likelihood = -fit$deviance / 2, variance = fit$variance[1])
}

case <- function(name, group, data, models) {
  write_responses(data, name)
  priors <- "3pl" %in% models
  fits <- list(mirt = by_mirt(data, models, priors))
  if (all(models %in% c("rasch", "pcm"))) fits$TAM <- by_tam(data)
  list(name = name, group = group, models = I(unique(models)), priors = priors, fits = fits)
}

cases <- list()
for (models in list("rasch", "pcm", "2pl", "grm", "gpcm", "3pl", c("3pl", "grm"))) {
  rasch <- models[1] %in% c("rasch", "pcm")
  group <- if (rasch) "Rasch, PCM" else if (models[1] == "3pl") "3PL" else "2PL, GRM, GPCM"
  name <- paste(models, collapse = "-")
  models <- rep_len(models, 12)
  data <- simulate(draw_items(models), 1500, sd = if (rasch) runif(1, 0.7, 1.4) else 1)
  cases <- c(cases, list(case(name, group, data, models),
                         case(paste0(name, "-booklets"), group, in_booklets(data), models)))
}
sets <- published()
for (name in names(sets)) {
  data <- sets[[name]]$data
  cases <- c(cases, list(case(name, "published", data, rep(sets[[name]]$model, ncol(data)))))
}
hand_over(cases)
