# %% [markdown] tags=["slide"]
# # Leçon 10 · Étude de cas : l'exposition au paludisme
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer pourquoi une validation croisée ne peut pas à la fois choisir et juger ;
# - dérouler une double validation croisée par groupes ;
# - comparer un score à celui d'une prédiction naïve ;
# - lire un tableau de résultats publié d'un œil critique.

# %% [markdown]
# **Prérequis :** le Lasso et la validation croisée (leçon 8), la régression de Poisson, la déviance et les interactions (leçon 9). **Durée :** 90 minutes.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
from formulaic import model_matrix

import varsel_teach as vt
from varsel_teach.display.lolo import METHOD_NAMES
from varsel_teach.display.palette import BLUE, ORANGE, YELLOW
from varsel_teach.widgets.presence_map import PresenceMap

catches = vt.load_data("anopheles")  # données simulées
y = catches["anopheles"]
poisson = sm.families.Poisson()  # la famille de statsmodels, et non la loi de scipy

# %% [markdown] tags=["slide"]
# ## 1. La machine peut-elle remplacer les experts ?
#
# Le paludisme est transmis par un moustique, l'**anophèle**. De 2007 à 2009, une enquête en a compté dans les maisons de neuf villages de Tori-Bossito, au Bénin.
#
# **Peut-on prédire ce nombre d'après le climat et l'environnement, sans qu'un expert choisisse les variables ?**

# %% [markdown]
# En Afrique subsaharienne, la maladie frappe surtout les jeunes enfants et les femmes enceintes. Pour comprendre les premières infections d'un nouveau-né, il faut savoir à combien de piqûres il est exposé. Or ce risque change d'une saison à l'autre, et même d'une maison à sa voisine, et l'on ne peut pas capturer des moustiques partout : il faut le prédire.
#
# D'ordinaire, des experts découpent les variables en classes, choisissent quelques interactions, puis lancent une sélection pas à pas. C'est long, et l'on risque d'oublier un effet. B. Kouwaye et ses coauteurs (arXiv:1509.02873) proposent de tout confier au Lasso. Nous allons refaire leur démarche, puis examiner leur conclusion.
#
# > **Nos données sont simulées**, car les comptages de l'enquête ne sont pas publics. Elles en reprennent les 9 villages, visités 17 fois ; nous supposons 4 maisons par village, soit 612 captures. Elles servent à étudier la **méthode** : on ne peut rien en conclure sur le paludisme. `vt.data_card("anopheles")` décrit les colonnes.

# %% tags=["slide", "output-only", "folded"]
figure, (left, right) = vt.figure(1, 2, notes="Données simulées.")
left.bar(*np.unique(y, return_counts=True))
left.set(xlabel="Anophèles capturés", ylabel="Captures", title="Beaucoup de zéros")
means = y.groupby(catches["village"]).mean()
right.bar(means.index, means)
right.set(xlabel="Village", ylabel="Anophèles par capture", title="Des villages différents")
figure

# %% [markdown]
# La réponse est un comptage, souvent nul et parfois très grand. Et le village compte : V7 a bien moins de moustiques que V3. Deux captures d'un même village ne sont donc pas indépendantes ; retenez-le.

# %% [markdown] tags=["slide"]
# ### Le modèle des experts
#
# Une régression de Poisson, de moyenne $\mu_i$ :
#
# $$\ln \mu_i = \beta + \sum_j \alpha_j x_{j,i}.$$
#
# Les experts de l'enquête retiennent la saison, la végétation, leur interaction, les jours de pluie, la quantité de pluie et l'usage d'un répulsif.

# %%
expert = "anopheles ~ season * vegetation + rainy_days + rainfall + repellent"
expert_fit = vt.glm(expert, catches, family="poisson")
print(f"Dispersion : {expert_fit.pearson_chi2 / expert_fit.df_resid:.2f}")
expert_fit

# %% [markdown]
# Voilà le concurrent à battre : 11 coefficients. Sa dispersion, 3,12, est bien supérieure à 1 (leçon 9) : ne vous fiez pas à ces étoiles. Nous jugerons les modèles sur leurs **prédictions**.

# %% [markdown] tags=["slide"]
# ## 2. Toutes les interactions
#
# Sans expert, on donne à la machine les 16 variables et leurs $16 \times 15 / 2 = 120$ interactions.
#
# - Une variable numérique occupe une colonne ; un facteur à $m$ modalités, $m-1$.
# - Une interaction occupe le **produit** des nombres de colonnes de ses deux variables.

# %% [markdown]
# Par exemple, `season` (4 modalités) et `roof` (3 modalités) donnent $3 \times 2 = 6$ colonnes pour `season:roof`. Comme à la leçon 9, `(a + b + c)^2` désigne les variables et leurs interactions deux à deux. La fonction `model_matrix` construit le tableau de ces colonnes, comme `model.matrix` dans R ; elle y ajoute la constante, sous le nom `Intercept`. Les 16 variables sont toutes les colonnes, sauf la réponse et les trois qui situent la capture : le village, la maison et `mission`, le numéro du passage.

# %% tags=["fragment", "output-only"]
covariates = catches.columns.drop(["anopheles", "village", "house", "mission"])
additive = " + ".join(covariates)
pairwise = f"({additive})^2"
X = model_matrix(pairwise, catches)

print("Sans interactions :", model_matrix(additive, catches).shape[1] - 1, "colonnes")
print("Avec interactions :", X.shape[1] - 1, "colonnes")
print("Avec le village :", model_matrix(f"(village + {additive})^2", catches).shape[1] - 1)

# %% [markdown]
# De 21 colonnes, on passe à 225, et à 401 si le village s'en mêle, pour 612 lignes seulement. La recherche exhaustive est hors de portée, et le modèle complet apprendrait le bruit par cœur. C'est le terrain du Lasso.
#
# ### Exercice 10.1 · Compter les colonnes
#
# Combien de colonnes, **sans la constante**, donne `(village + season + roof + vegetation + rainfall)^2` ? Les quatre facteurs ont 9, 4, 3 et 2 modalités ; `rainfall` est numérique. Comptez à la main avant de vérifier.

# %%
# <solution>
main_effects = 8 + 3 + 2 + 1 + 1
interactions = 8 * (3 + 2 + 1 + 1) + 3 * (2 + 1 + 1) + 2 * (1 + 1) + 1 * 1
column_count = main_effects + interactions
# </solution>
vt.exercise("10.1").check(column_count)

# %% [markdown] tags=["solution"]
# Il y a 15 colonnes d'effets simples et 73 d'interactions, soit 88. À lui seul, le village en apporte 64.

# %% [markdown] tags=["slide"]
# ### Le Lasso de Poisson
#
# À une constante près, la log-vraisemblance de la leçon 9 vaut
#
# $$\ln L = \sum_{i=1}^n \big(y_i \ln \mu_i - \mu_i\big).$$

# %% [markdown] tags=["fragment"]
# Sur les colonnes réduites, le Lasso maximise
#
# $$\frac{1}{n} \ln L - \lambda \sum_j |\alpha_j|.$$

# %% [markdown] tags=["fragment"]
# On choisit $\lambda$ par validation croisée, d'après la déviance :
#
# $$D = 2\,(\ln L_{\text{sat}} - \ln L) = 2 \sum_{i=1}^n \Big(y_i \ln\frac{y_i}{\hat\mu_i} - (y_i - \hat\mu_i)\Big).$$

# %% [markdown]
# Au signe près, le Lasso de Poisson a le critère de la leçon 8, où $-\ln L / n$ remplace $SCR / 2n$ ; le logiciel le résout en enchaînant des pas de Newton et des descentes par coordonnées. `poisson.deviance(observed, predicted)` calcule $D$, comme votre fonction de l'exercice 9.3. Au-delà d'une valeur $\lambda_{\max}$, il ne reste que la constante : c'est le modèle nul, de déviance $D_0$. La part de déviance expliquée, $1 - D/D_0$, joue le rôle du $R^2$.
#
# > **Si vous avez l'article.** Son équation 1 ajoute $\lambda \sum \beta_i$ : il faut retrancher des valeurs absolues, sans pénaliser la constante. Dans les équations 3 à 5, lisez $e^{y\,x\beta}$. La log-vraisemblance saturée de comptages n'est pas nulle. Enfin, λ.1se est le plus grand λ dont le score reste à moins d'une erreur type du minimum.

# %% [markdown] tags=["slide"]
# ## 3. Une validation croisée ne suffit pas
#
# Quelle déviance annoncer pour un **nouveau village** ? Première idée : lire le minimum de la courbe de validation croisée.

# %% [markdown]
# Avec `folds=10`, les lignes sont réparties au hasard en dix blocs. Avec le nom d'une colonne, `folds="village"`, chaque village forme un bloc.

# %% tags=["fragment", "output-only"]
formula = f"anopheles ~ {pairwise}"  # données simulées
by_rows = vt.cv_lasso(formula, catches, family="poisson", folds=10)
by_village = vt.cv_lasso(formula, catches, family="poisson", folds="village")

for name, cv in [("Lignes au hasard", by_rows), ("Villages entiers", by_village)]:
    size = (cv.coef("min") != 0).sum() - 1
    print(f"{name} : déviance {len(y) * cv.cv_mean.min():.1f}, {size} colonnes")

# %% [markdown]
# `cv_mean` est une déviance par ligne ; multipliée par $n$, elle devient un total. Avec des blocs tirés au hasard, chaque capture de test a des sœurs dans l'apprentissage : même maison, même village. Il devient payant de *reconnaître* les maisons à leur toit, leurs murs ou leur sol : le Lasso garde 85 colonnes, et annonce 1600,1. Dès qu'on écarte des villages entiers, cela ne sert plus à rien : il garde 9 colonnes, et annonce 1988,8.

# %% [markdown] tags=["fragment"]
# Le second score est encore suspect. C'est le **plus petit** de toute une courbe de scores bruités : les villages de test ont servi à choisir $\lambda$.

# %% [markdown] tags=["slide"]
# ### La fuite d'information
#
# Il y a **fuite** quand le test influence ce qu'il doit juger.
#
# Le mal s'aggrave si l'on garde les colonnes choisies sur les neuf villages, pour les « valider » ensuite village par village.

# %% [markdown]
# Ci-dessous, `predict_village` ajuste un modèle de Poisson sans un village, puis prédit celui-ci ; `held_out_deviance` le fait pour chaque village, et additionne les déviances. `sm.GLM` prend directement la réponse et les colonnes ; `test` est un masque de booléens, et `~test` son contraire.


# %%
def predict_village(response, columns, test):
    fit = sm.GLM(response[~test], X.loc[~test, columns], family=poisson).fit()
    return fit.predict(X.loc[test, columns])


def held_out_deviance(response, columns):
    total = 0
    for village in catches["village"].unique():
        test = catches["village"] == village
        total += poisson.deviance(response[test], predict_village(response, columns, test))
    return total


# %% tags=["fragment", "output-only"]
coefficients = by_village.coef("min")  # données simulées
chosen = coefficients.index[coefficients != 0]  # choisies sur les neuf villages
print(f"Colonnes choisies une fois pour toutes : {held_out_deviance(y, chosen):.1f}")

# %% [markdown] tags=["fragment"]
# Les coefficients n'ont pas vu le village de test. **Mais le choix des colonnes, lui, l'a vu.**

# %% [markdown]
# Gardez ce 1868,1 en tête : nous saurons bientôt ce que vaut vraiment cette méthode. En attendant, voyons la fuite à l'œuvre là où il n'y a rien à prédire.
#
# ### Exercice 10.2 · Trouvez l'erreur
#
# Un camarade remplace la réponse par du **bruit pur**. Il garde les dix colonnes les plus corrélées à ce bruit, puis les valide village par village. Dans `most_correlated`, `corrwith` calcule la corrélation de chaque colonne non constante avec la réponse, et `nlargest(10)` garde les dix plus grandes valeurs ; `insert` y joint la constante.

# %%
noise = pd.Series(np.random.default_rng(0).poisson(2, size=len(y)))


def most_correlated(response, table):
    varying = table.loc[:, table.std() > 0]
    best = varying.corrwith(response).abs().nlargest(10)
    return list(best.index.insert(0, "Intercept"))


print(f"Modèle nul : {held_out_deviance(noise, ['Intercept']):.1f}")
print(f"Dix colonnes : {held_out_deviance(noise, most_correlated(noise, X)):.1f}")

# %% [markdown]
# Il bat le modèle nul : il croit prédire le hasard ! Réparez sa démarche, sans toucher à `most_correlated` ni à `predict_village`, et donnez la déviance totale qu'il aurait dû annoncer.

# %%
# <solution>
parts = []
for village in catches["village"].unique():
    test = catches["village"] == village
    columns = most_correlated(noise[~test], X[~test])
    parts.append(poisson.deviance(noise[test], predict_village(noise, columns, test)))
honest_deviance = sum(parts)
# </solution>
vt.exercise("10.2").check(honest_deviance)

# %% [markdown] tags=["solution"]
# La sélection doit être refaite **dans** la boucle, sur l'apprentissage seul. La déviance dépasse alors nettement celle du modèle nul, comme il se doit pour dix colonnes inutiles.

# %% [markdown] tags=["slide"]
# ## 4. La double validation croisée
#
# > Tout ce qui regarde la réponse fait partie de l'apprentissage : estimer les coefficients, mais aussi choisir $\lambda$ et les colonnes.
#
# Il faut donc deux boucles : l'**interne** choisit, l'**externe** juge.

# %% tags=["slide", "output-only", "folded"]
figure, (outer, inner) = vt.figure(1, 2, size=(9, 3.8))
names = sorted(catches["village"].unique())
for panel, rounds in [(outer, range(9)), (inner, range(1, 9))]:
    for line, held in enumerate(rounds, 1):
        colours = [BLUE] * 9
        colours[held] = ORANGE if panel is outer else YELLOW
        if panel is inner:
            colours[0] = "0.88"
        panel.barh(line, 0.92, left=np.arange(9) - 0.46, color=colours)
    panel.set_xticks(range(9), names)
    panel.set(yticks=range(1, len(rounds) + 1), ylim=(9.6, 0.4))
outer.set(title="Boucle externe : le village orange juge", ylabel="Tour")
inner.set(title="Dans le tour 1 : les jaunes choisissent λ", ylabel="Bloc interne")
inner.text(0, 4.5, "mis de côté", rotation=90, ha="center", va="center")
figure

# %% [markdown]
# En bleu, les villages d'apprentissage. Chaque ligne de gauche cache un schéma entier comme celui de droite. L'article appelle cela **LOLO-DCV**, pour *leave one level out double cross-validation* : on écarte un **niveau** à la fois, c'est-à-dire toutes les lignes d'une modalité d'un facteur. Il ne précise pas ce que sont ses blocs ; nous prenons les villages.

# %% [markdown] tags=["slide"]
# ### L'algorithme LOLO-DCV
#
# > Pour chaque niveau (ici, chaque village) :
# >
# > 1. **Écarter** ses lignes : c'est le test $E_T$. Les autres forment l'apprentissage $E_A$.
# > 2. **Choisir** λ.min et λ.1se par validation croisée dans $E_A$.
# > 3. **Réajuster** sur $E_A$, sans pénalité, les colonnes de coefficient non nul, et noter leur présence.
# > 4. **Prédire** $E_T$.

# %% [markdown]
# Pourquoi réajuster ? Le Lasso tire vers zéro les coefficients qu'il garde. L'article ne s'en sert que pour sélectionner, et confie l'estimation à un modèle de Poisson ordinaire : c'est le « débiaisage ». On retire ainsi le rétrécissement, mais pas le biais dû à la sélection, et l'on ajoute de la variance. Faisons le premier tour à la main.

# %% tags=["slide"]
# 1. Écarter V1 (données simulées).
test = catches["village"] == "V1"
# 2. Choisir λ avec les huit autres villages.
cv = vt.cv_lasso(formula, catches[~test], family="poisson", folds="village")
lasso = cv.coef("1se")
columns = lasso.index[lasso != 0]
# 3. Réajuster sans pénalité.
refit = sm.GLM(y[~test], X.loc[~test, columns], family=poisson).fit()

# %% tags=["slide", "output-only"]
comparison = pd.DataFrame({"Lasso": lasso[columns], "Réajusté": refit.params})
comparison.round(3).rename_axis(columns="Données simulées")

# %% [markdown]
# Il reste 7 colonnes sur 225, plus la constante. Sans la pénalité, cinq de leurs coefficients grandissent ; les deux autres changent de signe, car ces colonnes, qui contiennent toutes la pluie ou sa saison, sont très corrélées. Il est temps de regarder V1.

# %% tags=["slide"]
# 4. Prédire le village écarté (données simulées).
predicted = refit.predict(X.loc[test, columns])
print(f"Déviance sur V1 : {poisson.deviance(y[test], predicted):.1f}")
print(f"Anophèles prédits : {predicted.sum():.1f} ; capturés : {y[test].sum()}")

# %% [markdown]
# Cette déviance de 166,3 est honnête : V1 n'a pesé sur aucun choix.
#
# ### Exercice 10.3 · Un autre tour
#
# Refaites les quatre étapes en écartant **V3**, toujours avec λ.1se. Combien d'anophèles le modèle réajusté prédit-il, au total, dans ce village ?

# %%
# <solution>
in_v3 = catches["village"] == "V3"
lasso_v3 = vt.cv_lasso(formula, catches[~in_v3], family="poisson", folds="village").coef("1se")
predicted_total = predict_village(y, lasso_v3.index[lasso_v3 != 0], in_v3).sum()
# </solution>
vt.exercise("10.3").check(predicted_total)

# %% [markdown] tags=["solution"]
# Le modèle prédit environ la moitié des 249 anophèles capturés. V3 est le village le plus infesté, et ce qui lui est propre ne s'apprend pas chez ses voisins.

# %% [markdown] tags=["slide"]
# ### Deux règles pour prédire l'inconnu
#
# - **Modalité jamais vue.** Sa colonne est nulle dans tout l'apprentissage : on lui donne un coefficient nul.
# - **Prédiction bornée.** L'exponentielle amplifie toute extrapolation : on ramène les prédictions dans l'étendue des valeurs ajustées, et au-dessus de $0{,}5/n$.

# %% [markdown]
# Ces deux règles sont les nôtres : l'article n'en parle pas. La première sert, par exemple, quand une combinaison de deux facteurs n'existe que dans le village écarté. Le plancher de la seconde évite qu'une prédiction nulle rende la déviance infinie. Voyons le plafond à l'œuvre au tour de V9 ; `clip` ramène des valeurs entre deux bornes.

# %%
test = catches["village"] == "V9"
lasso = vt.cv_lasso(formula, catches[~test], family="poisson", folds="village").coef("1se")
columns = lasso.index[lasso != 0]
refit = sm.GLM(y[~test], X.loc[~test, columns], family=poisson).fit()

raw = refit.predict(X.loc[test, columns])
bounded = raw.clip(refit.fittedvalues.min(), refit.fittedvalues.max())
for name, values in [("Sans borne", raw), ("Bornées", bounded)]:
    print(f"{name} : maximum {values.max():.1f}, déviance {poisson.deviance(y[test], values):.1f}")

# %% [markdown]
# La plus forte prédiction passe de 51,3 à 33,6, et la déviance de 290,9 à 248,8. Les bornes ne viennent que de l'apprentissage : il n'y a pas de fuite.

# %% [markdown] tags=["slide"]
# ### Les neuf tours en un appel
#
# `vt.lolo_dcv` ajoute lui-même les interactions, et fait passer les mêmes tests au modèle des experts.

# %% tags=["fragment"]
candidates = "anopheles ~ . - house - mission"
result = vt.lolo_dcv(candidates, catches, groups="village", expert=expert)

# %% [markdown]
# `groups` désigne la colonne des niveaux ; le point de la formule l'ignore.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Avancez dans le premier tour : retrouvez-vous nos 7 colonnes et notre déviance ?
# 2. Arrêtez-vous sur « Réajuster », puis changez de tour. Les colonnes seront-elles les mêmes ?
# 3. Avec λ.min, leur nombre sera-t-il plus stable, ou moins ? Regardez le tour sans V6.
# 4. Au bilan, qui gagnera : le Lasso ou les experts ?

# %% tags=["slide", "output-only"]
vt.explore(result)

# %% [markdown]
# Le premier tour redonne nos 7 colonnes et notre 166,3 ; au bilan, les experts l'emportent. Chaque tour a son $\lambda$ et ses colonnes : de 4 à 8 avec λ.1se, de 8 à 33 avec λ.min. Sans V6, λ.min en garde 33, et prédit ce village plus mal encore que le modèle nul. La double validation croisée ne juge donc pas *un modèle*, mais **une méthode**. Pour obtenir le modèle à utiliser, on applique ensuite cette méthode à toutes les données.

# %% [markdown] tags=["slide"]
# ## 5. Trois scores
#
# - La **déviance** $D$, sommée sur toutes les lignes.
# - La **déviance pondérée**, où chacun des $K$ niveaux pèse autant, quel que soit son effectif $n_k$ :
# $$D_w = \frac{n}{K} \sum_{k=1}^K \frac{D_k}{n_k}.$$
# - Le **pouvoir prédictif** : la part des lignes où $|y_i - \hat\mu_i| \le 0{,}5$.

# %% [markdown]
# $D_k$ est la déviance du niveau $k$ quand il est écarté. L'article ne définit pas clairement ses poids : cette définition de $D_w$ est la nôtre. Nos villages ayant tous 68 lignes, $D_w = D$ ici. Dans le tableau, le pouvoir prédictif est la colonne « Part à ±0.5 », et la ligne surlignée a la plus petite déviance, scores optimistes exclus.

# %% tags=["slide", "output-only"]
result

# %% [markdown]
# Laissons pour l'instant les lignes « Fréquentes ». **Les experts gagnent** : 1815,2, contre 2088,2 avec λ.1se et 2264,1 avec λ.min. Le Lasso a tout de même appris quelque chose, puisque le modèle nul est à 2670,9. Le match n'est d'ailleurs pas neutre : notre simulation s'inspire des facteurs que les experts ont désignés.

# %% [markdown] tags=["slide"]
# ### Ce que cachait la fuite
#
# La même méthode, λ.min puis réajustement, jugée à la section 3, puis ici :
#
# | Choix des colonnes | Déviance (données simulées) |
# |:--|--:|
# | sur les neuf villages | 1868,1 |
# | sans le village de test | 2264,1 |
#
# La fuite cachait **près de 400 points**.

# %% [markdown]
# ### Exercice 10.4 · La déviance pondérée
#
# Écrivez `weighted_deviance(observed, predicted, groups)`, qui calcule $D_w$. Les trois arguments sont des Series de même index ; `groups` donne le niveau de chaque ligne. Elle sera essayée sur des groupes d'effectifs inégaux.


# %%
def weighted_deviance(observed, predicted, groups):
    # <solution>
    means = []
    for level in groups.unique():
        rows = groups == level
        means.append(poisson.deviance(observed[rows], predicted[rows]) / rows.sum())
    return len(observed) * np.mean(means)
    # </solution>


vt.exercise("10.4").check(weighted_deviance)

# %% [markdown] tags=["solution"]
# On fait la moyenne des déviances moyennes, puis on multiplie par $n$ pour retrouver l'échelle de $D$. Un gros village ne peut plus écraser les petits.

# %% [markdown] tags=["slide"]
# ### Un score qui récompense la paresse
#
# Sur nos données simulées, comparons les pouvoirs prédictifs à celui d'un « modèle » qui répond **toujours zéro**.

# %% tags=["fragment"]
guesses = {
    "Experts": result.predictions["expert"],
    "LOLO-DCV, λ.1se": result.predictions["lolo_1se"],
    "Toujours zéro": 0,
}
for name, guess in guesses.items():
    print(f"{name} : {100 * ((y - guess).abs() <= 0.5).mean():.1f} %")

# %% [markdown]
# Annoncer qu'il n'y a jamais de moustique donne 39,9 %, plus du double des experts ! Ce modèle est pourtant inutile, et sa déviance est infinie. Un modèle de Poisson prédit une *moyenne*, alors que ce score récompense la valeur *la plus fréquente*. **Un score ne se lit jamais seul : il lui faut une référence naïve.**
#
# ### Exercice 10.5 · Encore plus paresseux
#
# Il existe une prédiction constante qui fait encore mieux que zéro. Trouvez la meilleure, et donnez son pouvoir prédictif sur `y`, sous forme de proportion.

# %%
# <solution>
best_share = ((y - 0.5).abs() <= 0.5).mean()
# </solution>
vt.exercise("10.5").check(best_share)

# %% [markdown] tags=["solution"]
# La constante 0,5 est à la bonne distance de 0 **et** de 1. Elle a « raison » plus d'une fois sur deux, sans regarder une seule variable.

# %% [markdown] tags=["slide"]
# ## 6. Nouveau village, ou nouvelle maison ?
#
# | On veut prédire… | On écarte… | `village` dans la formule ? |
# |:--|:--|:--|
# | un village jamais visité | un village | non : son effet est inconnu |
# | une autre maison d'un village suivi | des maisons | oui |
#
# **Le découpage doit imiter l'usage prévu.**

# %% [markdown]
# Écarter les 36 maisons une à une serait long. Formons plutôt quatre blocs : le bloc $k$ réunit la $k$-ième maison de chaque village. Les maisons vont de `M01` à `M36`, village après village ; `.str[1:]` retire le M, et `% 4` donne le reste de la division par 4. Comme `village` n'est plus la colonne des groupes, le point de la formule le prend, avec toutes ses interactions.

# %% tags=["slide"]
block = (catches["house"].str[1:].astype(int) - 1) % 4 + 1
houses = vt.lolo_dcv(candidates, catches, groups=block, expert=expert)

# %% tags=["fragment", "output-only"]
scores = {"Nouveau village": result.table["deviance"], "Nouvelle maison": houses.table["deviance"]}
comparison = pd.DataFrame(scores).loc[["lolo_min", "lolo_1se", "expert", "null"]]
comparison.round(1).rename(METHOD_NAMES).rename_axis(columns="Données simulées")

# %% [markdown]
# Pour une nouvelle maison, λ.1se (1939,8) talonne les experts (1924,4) ; λ.min reste loin derrière. Comparez les méthodes à l'intérieur d'une colonne plutôt que d'une colonne à l'autre : on apprend ici sur les trois quarts des lignes, et non sur les huit neuvièmes. Les experts, dont la formule n'a pas changé, perdent plus de 100 points par le seul changement de découpage. Un écart de 15 points ne départage donc personne.

# %% [markdown] tags=["slide"]
# ## 7. Les variables fréquentes
#
# Neuf tours donnent neuf sélections. Laquelle retenir ?
#
# La **fréquence** d'un terme est la part des tours où au moins une de ses colonnes est retenue. L'article garde les termes dont la fréquence atteint un seuil, puis prédit avec eux.

# %%
presence = result.presence("1se")
presence.head(7).astype(int)

# %% [markdown]
# Une ligne par terme, une colonne par village écarté (données simulées). Deux interactions sont retenues à chaque tour ; `rainfall`, trois fois seulement.
#
# ### Exercice 10.6 · Les termes fréquents
#
# Écrivez `frequent_terms(presence, threshold)`, qui renvoie la liste des termes dont la fréquence **atteint** le seuil, une proportion. `presence` est un tableau de booléens disposé comme celui-ci. La moyenne de booléens est la part de `True`.


# %%
def frequent_terms(presence, threshold):
    # <solution>
    frequency = presence.mean(axis=1)
    return list(frequency.index[frequency >= threshold])
    # </solution>


vt.exercise("10.6").check(frequent_terms)

# %% [markdown] tags=["solution"]
# `axis=1` fait la moyenne de chaque ligne. L'inégalité est large : sans cela, un seuil de 100 % ne garderait jamais rien.

# %% [markdown] tags=["slide"]
# ### La fuite revient
#
# - **Score optimiste**, comme dans l'article : les fréquences viennent des neuf tours. Or V1 a servi à l'apprentissage de huit d'entre eux, avant d'être « prédit ».
# - **Score honnête** : pour prédire V1, on ne compte les présences que dans les ajustements internes de son tour.

# %% [markdown]
# Ce tour contient en effet huit ajustements internes, dont aucun n'a vu V1 : ils suffisent à calculer des fréquences. Dans le widget, les cases montrent les présences, et le trait orange sépare les termes fréquents des autres.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Si le seuil descend de 80 % à 50 %, y aura-t-il plus ou moins de termes ? Lequel des deux scores en profitera le plus ?
# 2. Avec λ.min, que devient le score honnête si le seuil descend à 10 % ?
# 3. Trouvez un réglage qui bat les experts. Le score honnête le confirme-t-il ?

# %% tags=["slide", "output-only"]
PresenceMap(result)

# %% [markdown]
# Avec λ.1se, descendre à 50 % fait passer de trois à six termes : le score optimiste gagne une centaine de points, et l'honnête bouge à peine. Avec λ.min et un seuil de 80 %, le score optimiste (1772,0) bat les experts (1815,2) : on tiendrait une belle conclusion. Le score honnête du même réglage est de 2268,5, et aucun réglage honnête ne rejoint les experts. À 10 %, les termes de passage entrent tous, et le score honnête devient pire que celui du modèle nul.
#
# Attention : promener le curseur pour publier le meilleur score, c'est encore choisir sur le test. Le seuil se fixe **avant**.

# %% [markdown] tags=["slide"]
# ### A-t-on retrouvé le vrai modèle ?
#
# Les données étant simulées, nous connaissons les six termes qui comptent, outre le village et la maison.

# %% tags=["fragment", "output-only"]
truth = ["season", "rainfall", "vegetation", "soil", "watercourse", "rainy_days:vegetation"]
frequent = {f"λ.{rule}": pd.Series("fréquent", result.frequent(rule)) for rule in ("min", "1se")}
verdicts = pd.DataFrame(frequent).fillna("")
verdicts["Vrai terme ?"] = np.where(verdicts.index.isin(truth), "oui", "non")
verdicts.rename_axis(columns="Données simulées")

# %% [markdown]
# Un seul vrai terme avec λ.min, aucun avec λ.1se ! Les faux termes sont pourtant faits des bonnes **variables**, à l'exception de `walls`. Le Lasso ne respecte pas la hiérarchie : `rainfall:watercourse` porte à la fois un peu de l'effet de la pluie et de celui du cours d'eau, pour le prix d'un seul coefficient. **Un terme stable n'est pas forcément un vrai terme**, d'autant que deux tours ont sept villages en commun.

# %% [markdown] tags=["slide"]
# ### Et si les interactions étaient de trop ?
#
# Refaisons la double validation croisée par village, avec les seuls effets simples.

# %%
simple = vt.lolo_dcv(candidates, catches, groups="village", expert=expert, interactions=False)

# %% tags=["fragment", "output-only"]
scores = {"Avec interactions": result.table["deviance"], "Sans": simple.table["deviance"]}
comparison = pd.DataFrame(scores).loc[["lolo_min", "lolo_1se", "expert"]]
comparison.round(1).rename(METHOD_NAMES).rename_axis(columns="Données simulées")

# %% [markdown]
# Avec 21 colonnes au lieu de 225, λ.min passe de 2264,1 à 1796,9 et fait jeu égal avec les experts. Chaque colonne inutile est une occasion de se tromper : en offrir davantage à la machine a un coût. Restons prudents, toutefois : nous avons eu cette idée **après** avoir vu les scores, et il faudrait de nouveaux villages pour la confirmer.
#
# ### Exercice 10.7 · Les fausses découvertes
#
# Sur toutes les données, ajustez un Lasso de Poisson **sans interactions** (les variables de `additive`), avec les villages pour blocs. Quels termes retenus par **λ.min** ne figurent pas dans `truth` ? Comme à la leçon 8, `.terms("min")` donne les termes retenus ; `term not in truth` teste l'absence d'un terme.

# %%
# <solution>
final = vt.cv_lasso(f"anopheles ~ {additive}", catches, family="poisson", folds="village")
false_terms = [term for term in final.terms("min") if term not in truth]
# </solution>
vt.exercise("10.7").check(false_terms)

# %% [markdown] tags=["solution"]
# Les cinq vrais effets simples sont retrouvés. `rainy_days` tient lieu de son interaction, que ce modèle ne peut pas écrire. `roof`, `walls` et `inhabitants` n'ont aucun effet, mais décrivent la maison : pour eux, il n'y a pas 612 observations, seulement 36.

# %% [markdown] tags=["slide"]
# ## 8. Lire l'article d'un œil critique
#
# Voici les **chiffres publiés** (tables 1 et 2), obtenus sur les vraies captures. B-GLM est le modèle des experts.

# %% tags=["fragment", "output-only", "folded"]
# Les tables 1 et 2 de l'article, dans le tableau published.
published = pd.DataFrame(
    {
        "B-GLM": (3101.68, 3101.49, 73.53),
        "LOLO-DCV, λ.min": (5573.98, 5573.67, 78.76),
        "LOLO-DCV, λ.1se": (5573.98, 5573.67, 78.76),
        "Fréquentes, λ.min": (2860.75, 2860.59, 75.00),
        "Fréquentes, λ.1se": (3259.69, 3259.53, 76.80),
    },
    index=["Déviance", "Déviance pondérée", "Pouvoir prédictif (%)"],
).T
published

# %% [markdown]
# Ces déviances ne se comparent pas aux nôtres : ce ne sont pas les mêmes données. Les auteurs retiennent la saison et l'interaction entre les jours de pluie et le village. Ils concluent que LOLO-DCV prédit le mieux, avec moins de variables, et que la machine peut remplacer les experts. Avant de lire la suite, cherchez ce qui, dans le tableau, appuie ou contredit cette conclusion.
#
# ### Exercice 10.8 · Mesurer l'écart
#
# Calculez l'écart relatif de déviance entre LOLO-DCV (λ.min) et B-GLM, en prenant B-GLM pour référence (le tableau s'appelle `published`). Donnez une proportion, positive si LOLO-DCV prédit moins bien.

# %%
# <solution>
deviances = published["Déviance"]
excess = deviances["LOLO-DCV, λ.min"] / deviances["B-GLM"] - 1
# </solution>
vt.exercise("10.8").check(excess)

# %% [markdown] tags=["solution"]
# La déviance de LOLO-DCV dépasse celle des experts d'environ 80 %, alors que c'est le critère même qui sert à choisir λ.

# %% [markdown] tags=["slide"]
# ### Quatre réserves
#
# 1. LOLO-DCV a la **pire déviance** du tableau.
# 2. Il ne gagne que sur le pouvoir prédictif, publié **sans référence naïve**.
# 3. La seule déviance qui batte les experts est un score **optimiste**.
# 4. Un terme en `village` ne peut pas servir dans un **nouveau village**.

# %% [markdown]
# Il faudrait connaître la part de zéros dans les vraies captures pour savoir si 78,76 % est un bon score. Il manque aussi une mesure d'incertitude. Enfin, λ.min et λ.1se donnent exactement les mêmes scores, alors que leurs variables fréquentes en donnent de différents : cela mériterait une explication.
#
# Ces réserves ne prouvent pas que la méthode est mauvaise, et notre simulation non plus. La double validation croisée est une excellente idée, et deux termes sont plus simples que six. Mais ce tableau ne suffit pas à établir la conclusion.

# %% [markdown] tags=["slide"]
# ## 9. La même méthode sur des données réelles
#
# `vietnam` : le nombre de visites en pharmacie, selon la santé et la situation de chacun, en 1997. Peut-on le prédire dans une **nouvelle commune** ?
#
# Nous gardons les communes numérotées de 1 à 20, sur 194.

# %% [markdown]
# Cette règle ne regarde pas la réponse, et garde le calcul court ; pour la même raison, la boucle interne se contente de cinq blocs de communes. Nous retirons `lnhhexp`, car ces dépenses de santé peuvent inclure les visites à prédire : ce serait une autre fuite. Faute d'experts, la ligne « Modèle des experts » désigne ici le modèle de Poisson à neuf variables, sans interactions ni sélection.

# %%
vietnam = vt.load_data("vietnam")
sample = vietnam[vietnam["commune"] <= 20]
visits = "pharvis ~ . - lnhhexp"
communes = vt.lolo_dcv(visits, sample, groups="commune", expert=visits, inner_folds=5)

# %% tags=["slide", "output-only"]
communes

# %% [markdown]
# Cette fois, **le Lasso gagne** : 2841,9 avec λ.1se, et 2830,3 pour ses variables fréquentes honnêtes, contre 3097,3 sans interactions et 4379,4 pour le modèle nul. Il dispose de 2643 lignes pour 45 colonnes, au lieu de 612 pour 225. Les communes étant d'effectifs inégaux, la déviance pondérée diffère un peu de la déviance, sans changer le classement.
#
# Deux constats se répètent : le score optimiste est plus bas que le score honnête, et « toujours zéro » (73,6 %) bat tous les modèles au pouvoir prédictif.
#
# Ne généralisez pas trop vite. Relancez le calcul sur les communes dont le numéro est un multiple de 10 (`vietnam["commune"] % 10 == 0`) : λ.min y bat encore le modèle sans interactions, mais λ.1se ne le bat plus. Aucune méthode ne gagne partout ; c'est bien pour cela qu'il faut savoir les juger.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Ce qui a servi à **choisir** ne peut plus **juger** : il faut deux boucles.
# - On écarte des **groupes entiers**, selon l'usage prévu.
# - On évalue une **méthode**, sélection comprise.
# - Tout score se compare à une **référence naïve**.
# - Un terme **fréquent** n'est pas forcément un vrai terme.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# library(glmnet)
# anopheles <- read.csv("datasets/anopheles.csv", stringsAsFactors = TRUE)  # données simulées
#
# y <- anopheles$anopheles
# variables <- subset(anopheles, select = -c(anopheles, village, house, mission))
# X <- model.matrix(~ .^2, variables)[, -1]
# prediction <- numeric(length(y))
#
# for (v in unique(anopheles$village)) {
#   test <- anopheles$village == v
#   blocs <- as.integer(factor(anopheles$village[!test]))
#   cv <- cv.glmnet(X[!test, ], y[!test], family = "poisson", foldid = blocs)
#   actives <- which(coef(cv, s = "lambda.1se")[-1] != 0)
#   tableau <- data.frame(y, X[, actives, drop = FALSE])
#   ajuste <- glm(y ~ ., family = poisson, data = tableau[!test, , drop = FALSE])
#   mu <- predict(ajuste, tableau[test, , drop = FALSE], type = "response")
#   prediction[test] <- pmin(pmax(mu, min(fitted(ajuste))), max(fitted(ajuste)))
# }
#
# sum(poisson()$dev.resids(y, prediction, 1))   # déviance
# mean(abs(y - prediction) <= 0.5)              # pouvoir prédictif
# ```
#
# `cv.glmnet` fait la boucle interne ; la boucle externe est à vous. `foldid` attend des numéros de blocs consécutifs, d'où `as.integer(factor(...))`. Sans `type = "response"`, `predict` renverrait $\ln \hat\mu$.
#
# ## Quiz

# %%
vt.quiz("10")
