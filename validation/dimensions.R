# Banks and responses, with R's eigenvalues, and mirt's Q3 and SRMSR.
source(commandArgs(TRUE)[1])

# M2 needs more moments than parameters, which a few graded items have only in its C2 form. SRMSR is the same in both.
case <- function(name, data, model) {
  write_responses(data, name)
  fit <- fit_closely(data, MIRT_TYPE[[model]])
  theta <- fscores(fit, quadpts = 181, theta_lim = c(-9, 9))
  q3 <- unclass(residuals(fit, "Q3", Theta = theta, verbose = FALSE))
  found <- list(name = name, bank = list(items = fitted_items(fit, model)), q3 = unname(q3),
                eigenvalues = eigen(cor(data, use = "pairwise.complete.obs"))$values)
  if (!anyNA(data)) found$srmsr <- M2(fit, type = "C2", quadpts = 91, theta_lim = c(-9, 9))$SRMSR
  found
}

# A third of the people answer the second item as they did the first, so that the report has a pair to name.
simulated <- function(model) {
  items <- draw_items(rep(model, 15))
  items[[2]] <- modifyList(items[[1]], list(id = "Q2"))
  data <- simulate(items, 1500)
  data[1:500, 2] <- data[1:500, 1]
  list(case(model, data, model), case(paste0(model, "-booklets"), in_booklets(data), model))
}

sets <- published()
hand_over(c(
  simulated("2pl"),
  simulated("grm"),
  lapply(names(sets), function(name) case(name, sets[[name]]$data, sets[[name]]$model))
))
