# An abler cohort on an old bank's scale, with mirt's estimates for fixed anchors and a free mean and variance.
source(commandArgs(TRUE)[1])

ANCHORS <- 6

# The same item where θ is mean + sd × θ, and slopes are multiplied by D.
on_scale <- function(item, scale) {
  for (name in intersect(names(item), c("b", "steps", "thresholds"))) item[[name]] <- scale$mean + scale$sd * item[[name]]
  if (!is.null(item[["a"]])) item$a <- item$a / scale$sd / scale$D
  item
}

by_mirt <- function(data, items, models, priors) {
  types <- unname(MIRT_TYPE[models])
  values <- mirt(data, 1, types, pars = "values")
  known <- mod2values(fixed_model(items))
  rows <- values$item %in% colnames(data)[1:ANCHORS]
  values$value[rows] <- known$value[match(paste(values$item, values$name)[rows], paste(known$item, known$name))]
  values$est[rows] <- FALSE
  values$est[values$item == "GROUP"] <- TRUE
  fit <- fit_closely(data, types, pars = if (priors) with_priors(values) else values, SE = TRUE, SE.type = "Oakes")
  found <- estimates(fit, models)[-(1:ANCHORS)]
  for (i in seq_along(found)) if (found[[i]]$model == "gpcm") found[[i]]$se$steps <- step_errors(fit, found[[i]]$id)
  group <- coef(fit, simplify = TRUE)
  list(items = found, mean = group$means[[1]], sd = sqrt(group$cov[1]), log_likelihood = extract.mirt(fit, "logLik"),
       parameters = sum(values$est))
}

# mirt works on the standard scale with D = 1, and the old bank is written on the case's own.
case <- function(name, group, models, scale, booklets) {
  models <- rep_len(models, 16)
  items <- draw_items(models)
  data <- simulate(items, 1500, mean = 0.5, sd = runif(1, 0.8, 1.3))
  if (booklets) data <- in_booklets(data)
  name <- paste0(name, if (booklets) "-booklets")
  write_responses(data, name)
  old <- list(D = scale$D, population = scale[c("mean", "sd")], items = lapply(items[1:ANCHORS], on_scale, scale))
  priors <- "3pl" %in% models
  list(name = name, group = group, old = old, priors = priors, fit = by_mirt(data, items, models, priors))
}

standard <- list(mean = 0, sd = 1, D = 1)
cases <- list()
for (booklets in c(FALSE, TRUE)) cases <- c(cases, list(
  case("rasch", "Rasch, PCM", c("rasch", "pcm"), standard, booklets),
  case("2pl", "2PL, GRM, GPCM", "2pl", standard, booklets),
  case("grm", "2PL, GRM, GPCM", "grm", list(mean = 50, sd = 10, D = 1), booklets),
  case("gpcm", "2PL, GRM, GPCM", c("2pl", "gpcm"), list(mean = 500, sd = 100, D = 1.7), booklets),
  case("3pl", "3PL", c("3pl", "grm"), list(mean = 0, sd = 1, D = 1.7), booklets)
))
hand_over(cases)
