# Responses, with mirt's AIC and BIC, and for Rasch models TAM's infit and outfit.
source(commandArgs(TRUE)[1])

# At each person's maximum likelihood θ, which nobody with the lowest or the highest possible score has.
mean_squares <- function(data, model) {
  fit <- TAM::tam.mml(data, verbose = FALSE)
  people <- TAM::tam.wle(fit, WLE = FALSE, Msteps = 200, convM = 1e-10, progress = FALSE)
  totals <- rowSums(data, na.rm = TRUE)
  counted <- totals > 0 & totals < people$PersonMax
  # tam.jml.fit takes any θ, but only as part of a joint fit.
  joint <- c(fit[c("A", "B", "nitems", "maxK")],
             list(resp = fit$resp[counted, ], resp.ind = fit$resp.ind[counted, ], xsi = fit$xsi$xsi,
                  theta = matrix(people$theta[counted]), nstud = sum(counted), pweights = 1))
  found <- TAM::tam.jml.fit(joint, trim_val = Inf)$fit.item
  as_item <- function(id, position) c(list(id = id, model = model), position)
  items <- unname(Map(as_item, colnames(data), tam_positions(fit, data)))
  list(bank = list(items = items), infit = found$infitItem, outfit = found$outfitItem)
}

case <- function(name, data, model) {
  write_responses(data, name)
  fit <- fit_closely(data, MIRT_TYPE[[model]])
  found <- list(name = name, model = model, parameters = extract.mirt(fit, "nest"),
                aic = extract.mirt(fit, "AIC"), bic = extract.mirt(fit, "BIC"))
  if (model %in% c("rasch", "pcm")) c(found, mean_squares(data, model)) else found
}

cases <- list()
for (model in c("rasch", "pcm", "2pl", "grm", "gpcm")) {
  data <- simulate(draw_items(rep(model, 12)), 1500)
  cases <- c(cases, list(case(model, data, model), case(paste0(model, "-booklets"), in_booklets(data), model)))
}
sets <- published()
for (name in names(sets)) cases <- c(cases, list(case(name, sets[[name]]$data, sets[[name]]$model)))
hand_over(c(cases, list(
  case("LSAT7-rasch", sets$`LSAT7-2pl`$data, "rasch"),
  case("SAT12-rasch", sets$`SAT12-2pl`$data, "rasch"),
  case("Science-pcm", sets$`Science-grm`$data, "pcm")
)))
