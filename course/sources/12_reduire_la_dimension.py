# %% [markdown] tags=["slide"]
# # Leçon 12 · Réduire la dimension
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - évaluer une procédure entière avec scikit-learn ;
# - cribler des centaines de variables sans fuite ;
# - régresser sur des composantes (PCR, PLS) ;
# - chercher une direction sans supposer le lien linéaire (SIR, SAVE, pHd) ;
# - choisir des variables sans réponse.

# %% [markdown]
# **Prérequis :** la sélection pas à pas (leçon 6), ridge, le Lasso et la validation croisée (leçon 8), la régression logistique (leçon 9), les fuites (leçon 11). **Durée :** deux heures, avec une pause après la section 5.

# %%
import numpy as np
import pandas as pd

import varsel_teach as vt
from varsel_teach.widgets.projection import Projection

# %% [markdown] tags=["slide"]
# ## 1. Plus de variables que de lignes
#
# Données réelles `microsatt` : 18 races bovines, décrites par les effectifs de 112 allèles.
#
# Prédisons un allèle à partir des 111 autres. Le modèle complet a plus de coefficients que de lignes : la sélection descendante ne peut pas démarrer. **Et la sélection ascendante ?**

# %% tags=["slide"]
microsatt = vt.load_data("microsatt")
path = vt.step("INRA5.139 ~ .", microsatt, "forward", criterion="BIC")
print(f"{len(path.terms)} variables, R² = {path.model.rsquared:.4f}")

# %% [markdown]
# Un ajustement parfait, et choisi par le sévère BIC ! Avant de nous réjouir, remplaçons la réponse par des nombres tirés au hasard, dans une copie du tableau.

# %% tags=["fragment"]
fake = microsatt.copy()
fake["INRA5.139"] = np.random.default_rng(0).normal(size=18)  # simulée
path = vt.step("INRA5.139 ~ .", fake, "forward", criterion="BIC")
print(f"Bruit : {len(path.terms)} variables, R² = {path.model.rsquared:.4f}")

# %% [markdown] tags=["slide"]
# ### Pourquoi le BIC ne freine plus
#
# $$\mathrm{BIC} = n \ln\frac{SCR}{n} + (q+1)\ln n$$
#
# Avec $n-1$ variables non redondantes et la constante, on ajuste **n'importe quelle** réponse : $SCR = 0$.
#
# Le premier terme tend alors vers $-\infty$, tandis que la pénalité reste finie.

# %% [markdown]
# La recherche ne s'est arrêtée à 16 variables que parce qu'une de plus saturerait le modèle. À chaque étape, parmi une centaine de candidates, il s'en trouve une qui ressemble aux résidus. Le BIC a été conçu pour beaucoup de lignes et peu de candidates : il ignore combien on en a essayé.

# %% [markdown] tags=["slide"]
# ### Trois issues
#
# | Idée | Méthodes | Il reste |
# |:--|:--|:--|
# | **Pénaliser** | ridge, Lasso | des coefficients rétrécis |
# | **Cribler** | ANOVA, corrélation | quelques variables |
# | **Projeter** | PCR, PLS, SIR | quelques combinaisons de variables |

# %% [markdown] tags=["slide"]
# ### Notre fil conducteur
#
# Données réelles `gasoline` : mesurer l'indice d'octane d'une essence est coûteux ; mesurer son spectre infrarouge est rapide.
#
# **Peut-on prédire l'octane à partir de 401 longueurs d'onde, avec 60 essences ?**

# %%
gasoline = vt.load_data("gasoline")
spectra = gasoline.drop(columns="octane")
X, y = spectra.to_numpy(), gasoline["octane"].to_numpy()
wavelengths = np.arange(900, 1701, 2)
X.shape

# %% tags=["slide", "output-only", "folded"]
figure, (top, bottom) = vt.figure(2, 1, size=(7.5, 4), sharex=True)
top.plot(wavelengths, X.T, color="#2f7fd0", linewidth=0.4)
top.set(ylabel="Absorbance")
bottom.plot(wavelengths, spectra.corrwith(gasoline["octane"]), color="#d55e00")
bottom.axhline(0, color="grey", linewidth=0.8)
bottom.set(xlabel="Longueur d'onde (nm)", ylabel="Corrélation\navec l'octane", ylim=(-1, 1))
figure

# %% [markdown]
# Les colonnes de `spectra` vont de `nm900` à `nm1700`, une tous les deux nanomètres. Les 60 spectres se superposent presque, et chacun est une courbe lisse : deux colonnes voisines disent à peu près la même chose. La corrélation la plus forte avec l'octane, négative, se trouve vers 1 210 nm.
#
# ### Exercice 12.1 · Faire payer le nombre de candidates
#
# Un premier remède consiste à alourdir la pénalité par coefficient : $k = \ln n + 2 \ln p$, où $p$ est le nombre de candidates. Comme `step` dans R, `vt.step` la reçoit par son argument `k`, à la place de `criterion`. Quelles longueurs d'onde la sélection ascendante retient-elle alors sur `gasoline` ? Donnez les noms des colonnes.

# %%
# <solution>
penalty = np.log(60) + 2 * np.log(401)
selected = vt.step("octane ~ .", gasoline, direction="forward", k=penalty).terms
# </solution>
vt.exercise("12.1").check(selected)

# %% [markdown] tags=["solution"]
# Il en reste trois, contre neuf avec le BIC. Le terme $2 \ln p$ est l'ordre de grandeur du gain qu'obtient, par pur hasard, la meilleure de $p$ variables inutiles et indépendantes.

# %% [markdown] tags=["slide"]
# ## 2. scikit-learn en quatre gestes
#
# | Geste | Code |
# |:--|:--|
# | Régler un modèle | `model = LinearRegression()` |
# | L'ajuster | `model.fit(X, y)` |
# | Prédire | `model.predict(X_new)` |
# | L'évaluer | `cross_val_score(model, X, y)` |
#
# Pas de formule : `X` est un tableau de nombres, **sans la réponse**.

# %% [markdown]
# La bibliothèque scikit-learn (`sklearn`) est faite pour prédire. Elle ne donne pas de tableau de tests comme `summary`, mais toutes ses méthodes s'emploient de la même façon : ce que vous apprenez ici servira jusqu'à la fin du cours. Ajustons une régression sur deux longueurs d'onde. La constante est ajoutée d'office.

# %%
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %% tags=["slide"]
pair = spectra[["nm1208", "nm1360"]]
model = LinearRegression()
model.fit(pair, y)
print("Coefficients :", model.coef_.round(1))
print("Trois prédictions :", model.predict(pair.head(3)).round(1))
print("Valeurs observées :", y[:3])
print(f"R² : {model.score(pair, y):.3f}")

# %% [markdown]
# `fit` modifie l'objet `model`. Ce qu'il a appris se lit dans des attributs dont le nom **finit par un tiret bas** : `coef_`, `intercept_`.
#
# Le $R^2$ que donne `score` est ici calculé sur les lignes d'apprentissage. Pour une erreur honnête, `KFold` découpe les lignes en blocs et `cross_val_score` fait la boucle de la leçon 8 : il renvoie un score par bloc. Nous prendrons la racine de l'erreur quadratique moyenne, la **RMSE**, qui s'exprime dans l'unité de `y`. Comme scikit-learn maximise toujours ses scores, il en renvoie l'opposé, d'où le `neg_` et notre signe moins.

# %% tags=["slide"]
folds = KFold(5, shuffle=True, random_state=0)  # toujours les mêmes blocs
SCORE = "neg_root_mean_squared_error"  # l'opposé de la RMSE


def rmse(model, X, y):
    return -cross_val_score(model, X, y, cv=folds, scoring=SCORE)


print("Prédire la moyenne :", rmse(DummyRegressor(), X, y).round(2))

# %% [markdown]
# `DummyRegressor` prédit toujours la moyenne : c'est le modèle $M_1$. Il se trompe d'environ un point et demi d'octane.

# %% [markdown] tags=["slide"]
# ### Un pipeline enchaîne les étapes
#
# Un **transformateur** a une méthode `transform` à la place de `predict` : il renvoie un nouveau tableau.
#
# Un **pipeline** est une suite de transformateurs, terminée par un modèle. La validation croisée le réajuste **en entier** dans chaque bloc.

# %% tags=["fragment"]
forward = vt.StepwiseSelector("forward", "BIC")
stepwise = make_pipeline(forward, LinearRegression())
print(f"RMSE du pas à pas : {rmse(stepwise, X, y).mean():.2f}")

# %% [markdown]
# `vt.StepwiseSelector` est `vt.step` sous forme de transformateur. Les lignes de test ne participent donc jamais à la sélection : la règle de la leçon 11 est respectée sans écrire de boucle. Cette RMSE de 0,26 sera notre **score à battre**. Et le modèle parfait de `microsatt` ?

# %%
alleles, target = microsatt.drop(columns="INRA5.139"), microsatt["INRA5.139"]
print(f"Moyenne : {rmse(DummyRegressor(), alleles, target).mean():.1f}")
print(f"Pas à pas : {rmse(stepwise, alleles, target).mean():.1f}")

# %% [markdown]
# Sur de nouvelles races, il se trompe davantage que la simple moyenne.

# %% [markdown] tags=["slide"]
# ## 3. Cribler
#
# > **Algorithme.** Noter chaque variable **isolément**, puis garder les $k$ meilleures.
#
# - Réponse numérique : la corrélation $r_j$ avec $y$ (`f_regression`).
# - Réponse à $G$ classes : l'ANOVA de $x_j$ selon la classe (`f_classif`).
#
# $$F_j = (n-2)\,\frac{r_j^2}{1-r_j^2} \qquad\text{ou}\qquad F_j = \frac{SC_{\text{inter}}/(G-1)}{SC_{\text{intra}}/(n-G)}$$

# %% [markdown]
# Dans les deux cas, $F_j$ est une statistique de Fisher : celle de la régression simple, ou celle qui compare la dispersion entre les classes à la dispersion dans les classes. Il suffit de $p$ petits calculs, même avec un million de colonnes.
#
# Commençons par un tableau que l'on peut lire en entier. Les données réelles `ais` décrivent 202 athlètes australiens : sang (globules rouges `RCC` et blancs `WCC`, hématocrite `Hc`, hémoglobine `Hg`, ferritine `Fe`), graisse (plis cutanés `SSF`, masse grasse `Bfat`) et gabarit (taille `Ht`, poids `Wt`, indice de masse corporelle `BMI`, masse maigre `LBM`).

# %%
from sklearn.feature_selection import SelectKBest, f_classif, f_regression

ais = vt.load_data("ais")
measures = ais.drop(columns=["sex", "sport"])

# %% [markdown] tags=["slide"]
# ### L'ANOVA sur les athlètes
#
# Données réelles `ais` : onze mesures du sang, de la graisse et du gabarit. **Lesquelles distinguent les femmes des hommes ?**

# %% tags=["fragment"]
F, p_values = f_classif(measures, ais["sex"])
scores = {"F": F.round(1), "p-valeur": p_values.round(3)}
anova = pd.DataFrame(scores, index=measures.columns)
anova = anova.sort_values("F", ascending=False)
anova.T

# %% [markdown]
# Toutes, sauf `WCC` (p-valeur de 0,371 ; les autres sont si petites qu'elles s'arrondissent à zéro). On garde donc les **grands** $F$, c'est-à-dire les **petites** p-valeurs. Mais regardons les corrélations entre les cinq premières mesures.
#
# > **Si vous avez le polycopié.** Le chapitre de V. Zoonekynd sur la grande dimension retient les variables dont la p-valeur dépasse 5 % : c'est l'inverse qu'il faut lire.

# %% [markdown] tags=["slide"]
# ### Le criblage garde les doublons

# %% tags=["fragment"]
measures[anova.index[:5]].corr().round(2)

# %% [markdown]
# `Hg`, `Hc` et `RCC` mesurent toutes trois les globules rouges : leurs corrélations vont de 0,89 à 0,95. On complète donc le criblage par un second tri, qui écarte les doublons. Fiez-vous à la taille de la corrélation plutôt qu'à son test (`scipy.stats.pearsonr`) : avec 202 lignes, une corrélation très modeste est déjà significative.
#
# ### Exercice 12.2 · Écarter les doublons
#
# Les colonnes de `table` sont rangées de la meilleure à la moins bonne. Écrivez une fonction qui les parcourt dans cet ordre, et garde une colonne si sa corrélation avec chacune des colonnes **déjà gardées** est, en valeur absolue, inférieure à `threshold`. Elle renvoie la liste des noms gardés.


# %%
def without_duplicates(table, threshold):
    # <solution>
    links = table.corr().abs()
    kept = []
    for name in table.columns:
        if (links.loc[name, kept] < threshold).all():
            kept.append(name)
    return kept
    # </solution>


vt.exercise("12.2").check(without_duplicates)

# %% [markdown] tags=["solution"]
# La première colonne est toujours gardée, car `.all()` est vrai sur une liste vide. Essayez `without_duplicates(measures[anova.index], 0.8)` : des trois mesures des globules rouges, seule `Hg` reste.

# %% [markdown] tags=["slide"]
# ### Cribler dans les blocs
#
# Le transformateur `SelectKBest` garde les `k` colonnes les mieux notées. Il regarde `y` : sa place est **dans le pipeline**.

# %% tags=["fragment"]
screening = make_pipeline(SelectKBest(f_regression, k=10), LinearRegression())
print(f"RMSE : {rmse(screening, X, y).mean():.2f}")

screening.fit(X, y)
print("Longueurs d'onde :", wavelengths[screening[0].get_support()])

# %% [markdown]
# `screening[0]` est la première étape du pipeline, et `get_support()` indique par des booléens les colonnes qu'elle garde. Ce sont dix voisines, prises sur le même pic : l'erreur vaut 0,41, contre 0,26 pour le pas à pas, qui cherche des variables complémentaires. Le criblage a un second défaut : il rejette une variable qui n'est utile qu'en compagnie d'une autre, comme `before` et `after` à la leçon 6. Il sert à dégrossir, avant une méthode plus fine.
#
# ### Exercice 12.3 · Trouvez l'erreur
#
# Un camarade essaie 30 longueurs d'onde. `fit_transform` enchaîne `fit` et `transform`.
#
# ```python
# best = SelectKBest(f_regression, k=30).fit_transform(X, y)
# error = rmse(LinearRegression(), best, y).mean()
# ```
#
# Corrigez son calcul. Quelle RMSE moyenne doit-il annoncer ?

# %%
# <solution>
honest = make_pipeline(SelectKBest(f_regression, k=30), LinearRegression())
error = rmse(honest, X, y).mean()
# </solution>
vt.exercise("12.3").check(error)

# %% [markdown] tags=["solution"]
# Ses 30 colonnes avaient été choisies avec les 60 essences, lignes de test comprises. Dans le pipeline, elles le sont à nouveau dans chaque bloc, avec 48 essences. Ici, le signal est si fort que la fuite change peu le résultat, et ne l'embellit même pas ; mais on ne le sait qu'après avoir fait le bon calcul. Sur du bruit pur, la leçon 11 a montré qu'une telle fuite suffit à fabriquer une découverte.

# %% [markdown]
# ### Et le criblage par ANOVA ?
#
# Jugeons-le de la même façon, en prédisant le sexe des athlètes. Pour un **classifieur**, c'est-à-dire un modèle qui prédit une classe, le score par défaut est la part de bonnes réponses. `StandardScaler` centre et réduit les colonnes ; `LogisticRegression` est la régression logistique de la leçon 9, avec par défaut une légère pénalité ridge. Le concurrent est le pas à pas logistique.


# %%
def percent_right(reducer):
    model = make_pipeline(StandardScaler(), reducer, LogisticRegression())
    return 100 * cross_val_score(model, measures, ais["sex"], cv=folds).mean()


by_size = pd.Series({k: percent_right(SelectKBest(f_classif, k=k)) for k in range(1, 12)})
selector = vt.StepwiseSelector("forward", "BIC", family="binomial")
to_beat = percent_right(selector)
print(f"ANOVA, k = 3 : {by_size[3]:.1f} %   pas à pas : {to_beat:.1f} %")

# %% [markdown] tags=["slide"]
# ### L'ANOVA face au pas à pas

# %% tags=["fragment", "output-only", "folded"]
taken = selector.fit(measures, ais["sex"]).get_feature_names_out()
figure, panels = vt.figure(1, 2, size=(9.5, 3.2), width_ratios=[4, 3])
panels[0].bar(anova.index, anova["F"], color=np.where(anova.index.isin(taken), "#d55e00", "grey"))
panels[0].set(title="En orange, le choix du pas à pas", ylabel="F de l'ANOVA")
panels[1].plot(by_size, marker="o", label="ANOVA")
panels[1].axhline(to_beat, color="#d55e00", linestyle="--", label="Pas à pas")
panels[1].set(
    xlabel="Nombre k de mesures gardées", ylabel="Sexe bien prédit (%)", xticks=by_size.index
)
panels[1].legend()
figure

# %% [markdown]
# Les trois premières mesures de l'ANOVA, dont deux font doublon, reconnaissent 94,1 % des athlètes. Le pas à pas atteint 97,5 % : il laisse `Hg` et `Hc`, et va chercher `SSF` et `Fe`, moins bien notées mais complémentaires. Avec quatre mesures ou plus, le criblage fait jeu égal, à deux athlètes près : ici, le problème est facile.

# %% [markdown] tags=["slide"]
# ## 4. Régresser sur les composantes principales
#
# Plutôt que de choisir parmi des colonnes presque identiques, **combinons-les**.
#
# Soit $Z$ le tableau centré réduit. Une **direction** est un vecteur de poids $w$, de norme 1. La **composante** associée est la nouvelle variable
#
# $$t = Zw = w_1 z_1 + \dots + w_p z_p.$$

# %% [markdown] tags=["slide"]
# ### L'ACP maximise la variance
#
# Avec la matrice des corrélations $R = \tfrac1n Z^\top Z$,
#
# $$\mathrm{Var}(Zw) = w^\top R\, w.$$

# %% [markdown] tags=["fragment"]
# Au maximum sous la contrainte $w^\top w = 1$, les gradients $2Rw$ (variance) et $2w$ (contrainte) sont proportionnels :
#
# $$Rw = \lambda w.$$

# %% [markdown] tags=["fragment"]
# La variance vaut alors $w^\top \lambda w = \lambda$ : on prend les **vecteurs propres** de $R$, par valeur propre décroissante.

# %% [markdown]
# C'est l'analyse en composantes principales. Les directions sont orthogonales, et les composantes non corrélées. Les valeurs propres ont pour somme $p$ : $\lambda_m / p$ est la part de variance de la composante $m$. Vérifions que `PCA` fait bien ce calcul. Comme elle se contente de centrer, `StandardScaler` réduit d'abord les colonnes ; `eigvalsh` donne les valeurs propres par ordre croissant, et `[::-1]` les retourne.

# %%
from sklearn.decomposition import PCA

# %% tags=["slide"]
Z = StandardScaler().fit_transform(X)
eigenvalues = np.linalg.eigvalsh(Z.T @ Z / len(Z))[::-1]
pca = PCA().fit(Z)
components = pca.transform(Z)
links = [np.corrcoef(t, y)[0, 1] ** 2 for t in components.T[:4]]

print("À la main   :", (eigenvalues[:4] / 401).round(3))
print("Avec PCA    :", pca.explained_variance_ratio_[:4].round(3))
print("R² avec y   :", np.round(links, 3))

# %% [markdown]
# La première composante porte 71,7 % de la variance des spectres, mais n'explique que 8,9 % de celle de l'octane. C'est la troisième, avec 5,2 % de la variance, qui en explique 73,7 %. **Varier beaucoup n'est pas prédire bien** : l'ACP n'a jamais vu `y`.
#
# ### Exercice 12.4 · Combien de dimensions ?
#
# Combien de composantes faut-il, au minimum, pour conserver 99 % de la variance de `Z` ? `np.cumsum` calcule des sommes cumulées.

# %%
# <solution>
cumulated = np.cumsum(pca.explained_variance_ratio_)
count = (cumulated < 0.99).sum() + 1
# </solution>
vt.exercise("12.4").check(count)

# %% [markdown] tags=["solution"]
# Une poignée de composantes résume donc 401 colonnes. Ce seuil mesure la fidélité à `Z`, pas la qualité de la prédiction : pour prédire, c'est la validation croisée qui choisira.

# %% [markdown] tags=["slide"]
# ### La PCR
#
# > **Algorithme** (*principal component regression*).
# >
# > 1. Centrer et réduire les variables.
# > 2. Calculer les $M$ premières composantes principales.
# > 3. Régresser $y$ sur ces $M$ composantes.

# %% tags=["fragment"]
pcr = make_pipeline(StandardScaler(), PCA(n_components=5), LinearRegression())
print(f"RMSE de la PCR à 5 composantes : {rmse(pcr, X, y).mean():.2f}")

# %% [markdown]
# L'erreur tombe à 0,22. La PCR est une cousine de ridge. Dans la base des composantes, ridge multiplie le coefficient des moindres carrés de la composante $m$ par $\lambda_m / (\lambda_m + \lambda)$, où $\lambda$ est sa pénalité : il atténue les directions de faible variance. La PCR le multiplie par 1 ou par 0.

# %% [markdown] tags=["slide"]
# ## 5. Les moindres carrés partiels (PLS)
#
# L'ACP ignore $y$. PLS (*partial least squares*) maximise la **covariance** avec la réponse centrée :
#
# $$\mathrm{Cov}(Zw, y) = \tfrac1n\, w^\top Z^\top y.$$

# %% [markdown] tags=["fragment"]
# Un produit scalaire est maximal quand les vecteurs sont alignés :
#
# $$w_1 = \frac{Z^\top y}{\lVert Z^\top y \rVert}.$$
#
# Chaque variable pèse en proportion de sa corrélation avec $y$.

# %% [markdown]
# Comme $\mathrm{Cov}(t, y)^2 = \mathrm{Var}(t)\,\mathrm{Cor}(t, y)^2\,\mathrm{Var}(y)$, PLS fait un compromis entre l'ACP, qui ne veut que de la variance, et les moindres carrés, qui ne veulent que de la corrélation.

# %% [markdown] tags=["slide"]
# ### L'algorithme PLS
#
# > Répéter $M$ fois :
# >
# > 1. calculer $w \propto Z^\top y$, puis $t = Zw$ ;
# > 2. remplacer chaque colonne de $Z$ par son résidu dans la régression sur $t$ :
# > $$Z \leftarrow Z - \frac{t\,(t^\top Z)}{t^\top t}.$$
# >
# > Régresser enfin $y$ sur les $M$ composantes.

# %%
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.model_selection import GridSearchCV

# %% tags=["slide"]
w1 = Z.T @ (y - y.mean())
w1 = w1 / np.linalg.norm(w1)
t1 = Z @ w1
pls = PLSRegression(n_components=1).fit(X, y)

print(f"R² à la main       : {np.corrcoef(t1, y)[0, 1] ** 2:.3f}")
print(f"Avec PLSRegression : {pls.score(X, y):.3f}")

# %% [markdown]
# La première composante de PLS explique 30,5 % de la variance de l'octane, contre 8,9 % pour celle de l'ACP. `np.linalg.norm` calcule la norme d'un vecteur, et `PLSRegression` centre et réduit lui-même les colonnes.
#
# ### Exercice 12.5 · La deuxième composante
#
# Faites le deuxième tour de l'algorithme, sans modifier `Z`, pour obtenir `t2`. Quel est le $R^2$ de la régression de `y` sur `t1` et `t2` ? Le produit d'une colonne `a` par une ligne `b` s'écrit `np.outer(a, b)`, et `np.column_stack([t1, t2])` est le `cbind` de R.

# %%
# <solution>
residuals = Z - np.outer(t1, t1 @ Z) / (t1 @ t1)
w2 = residuals.T @ (y - y.mean())
t2 = residuals @ w2 / np.linalg.norm(w2)
T = np.column_stack([t1, t2])
r2 = LinearRegression().fit(T, y).score(T, y)
# </solution>
vt.exercise("12.5").check(r2)

# %% [markdown] tags=["solution"]
# `PLSRegression(n_components=2)` donne le même nombre. Les résidus sont orthogonaux à `t1`, donc `t2` aussi : elle n'apporte que de l'information nouvelle.

# %% [markdown] tags=["slide"]
# ### Combien de composantes ?
#
# `GridSearchCV` essaie chaque valeur d'un réglage par validation croisée, puis réajuste le modèle avec la meilleure.

# %% tags=["fragment"]
grid = [1, 2, 3, 4, 5, 6, 8, 12, 20]
tuned_pcr = GridSearchCV(pcr, {"pca__n_components": grid}, cv=folds, scoring=SCORE)
tuned_pls = GridSearchCV(pls, {"n_components": grid}, cv=folds, scoring=SCORE)
print("PCR :", tuned_pcr.fit(X, y).best_params_)
print("PLS :", tuned_pls.fit(X, y).best_params_)

# %% [markdown]
# Dans un pipeline, un réglage se désigne par le nom de l'étape en minuscules, **deux** tirets bas, et le nom de l'argument.

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(size=(7, 3.5))
for name, search in {"PCR": tuned_pcr, "PLS": tuned_pls}.items():
    axes.plot(grid, -search.cv_results_["mean_test_score"], marker="o", label=name)
axes.set(xlabel="Nombre de composantes", ylabel="RMSE en validation croisée", xticks=grid)
axes.set_ylim(bottom=0)
axes.legend()
figure

# %% [markdown]
# PLS descend plus vite, puisqu'elle regarde `y` ; pour la même raison, elle surajuste plus tôt. Les deux minimums sont presque égaux. Ils sont aussi un peu optimistes, car ce sont les meilleurs de neuf essais. Pour comparer honnêtement, donnons à `rmse` le `GridSearchCV` lui-même : le réglage sera refait dans chaque bloc. C'est la double validation croisée de la leçon 10. `RidgeCV` et `LassoCV` choisissent de même leur pénalité, que scikit-learn appelle `alpha` ; `np.logspace(-2, 3, 20)` donne 20 valeurs de $10^{-2}$ à $10^3$.

# %%
lasso = LassoCV(alphas=np.logspace(-2, 0, 12), cv=folds, tol=1e-3, max_iter=20_000)
models = {
    "Criblage (10)": screening,
    "Pas à pas (BIC)": stepwise,
    "Ridge": make_pipeline(StandardScaler(), RidgeCV(alphas=np.logspace(-2, 3, 20))),
    "Lasso": make_pipeline(StandardScaler(), lasso),
    "PCR": tuned_pcr,
    "PLS": tuned_pls,
}
errors = pd.DataFrame({name: rmse(model, X, y) for name, model in models.items()})

# %% [markdown] tags=["slide"]
# ### Qui prédit le mieux l'octane ?

# %% tags=["fragment", "output-only"]
summary = {"RMSE": errors.mean(), "Meilleur bloc": errors.min(), "Pire bloc": errors.max()}
pd.DataFrame(summary).sort_values("RMSE").round(2)

# %% [markdown]
# Le Lasso arrive en tête (0,21), devant la PCR (0,23), ridge (0,25) et le pas à pas (0,26). PLS, qui avait le plus bas minimum sur la figure, recule à 0,28 quand il lui faut choisir son nombre de composantes sans voir le bloc de test. Ne prenez pas ce classement trop au sérieux : avec 60 essences, l'erreur varie davantage d'un bloc à l'autre qu'entre ces cinq méthodes. Seul le criblage est nettement distancé.

# %% [markdown] tags=["slide"]
# ### Réduire n'est pas sélectionner

# %% tags=["fragment", "output-only", "folded"]
# Les coefficients de PLS et du Lasso, longueur d'onde par longueur d'onde.
coefficients = {
    "PLS": tuned_pls.best_estimator_.coef_.ravel() * X.std(axis=0),
    "Lasso": models["Lasso"].fit(X, y)[-1].coef_,
}
figure, panels = vt.figure(1, 2, size=(9, 3.2))
for axes, (name, values) in zip(panels, coefficients.items(), strict=True):
    axes.vlines(wavelengths, 0, values, color="#2f7fd0")
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(
        title=f"{name} : {np.count_nonzero(values)} coefficients non nuls",
        xlabel="Longueur d'onde (nm)",
    )
panels[0].set(ylabel="Coefficient (variables réduites)")
figure

# %% [markdown]
# Les deux méthodes s'appuient sur le pic voisin de 1 210 nm. Mais PLS répartit le poids entre les voisines et garde les 401 longueurs d'onde, alors que le Lasso en désigne quelques-unes (les échelles diffèrent). Pour construire un capteur bon marché, c'est le Lasso qu'il faut ; si l'on dispose de tout le spectre, PCR et PLS conviennent aussi.
#
# > **C'est le moment de faire une pause.** Au retour, si le noyau a redémarré, réexécutez les cellules précédentes.

# %% [markdown] tags=["slide"]
# ## 6. Des directions sans supposer de droite
#
# Supposons que $y$ ne dépende des variables qu'à travers une combinaison, par une fonction $f$ **inconnue** :
#
# $$Y = f(w^\top x) + E.$$
#
# Si l'on trouve $w$, un simple nuage de points montrera $f$. Mais comment trouver $w$ sans connaître $f$ ?

# %% [markdown] tags=["slide"]
# ### SIR : retourner la régression
#
# > **Algorithme** (*sliced inverse regression*).
# >
# > 1. Trier les lignes selon $y$, et les couper en $H$ tranches.
# > 2. Calculer la moyenne des variables dans chaque tranche.
# > 3. Chercher la direction qui sépare le mieux ces moyennes :
# > $$\max_w \frac{w^\top B\, w}{w^\top \Sigma\, w}.$$
#
# $B$ est la matrice de covariance de ces moyennes, et $\Sigma$ celle des variables.

# %% [markdown]
# Le rapport est donc la part de la variance de $t = w^\top x$ qu'expliquent les tranches, entre 0 et 1. Comme pour l'ACP, annuler le gradient mène à des vecteurs propres : $Bw = \lambda \Sigma w$, et $\lambda$ est la valeur du rapport. On étudie $x$ sachant $y$, d'où le mot « inverse ».
#
# Il y a deux conditions. $\Sigma$ doit être inversible, donc $n > p$ : sur `gasoline`, il faudrait d'abord une ACP. Et le nuage des variables doit être à peu près elliptique, sans courbure marquée entre elles.
#
# ### Prédisez, puis essayez
#
# Dans ce nuage simulé, `y` ne dépend que de $x_2$. Les couleurs sont trois tranches de `y`.

# %% [markdown] tags=["slide"]
# 1. À quel angle la variance de $t$ sera-t-elle maximale ? Et la séparation des tranches ?
# 2. Où se placera le sommet de PLS ?
# 3. Passez à la « marche », puis à la « parabole ». Quelle courbe ne bougera pas ? Lesquelles vont s'effondrer ?

# %% [markdown] tags=["slide"]
# ### Trois façons de choisir une direction

# %% tags=["fragment", "output-only"]
Projection()

# %% [markdown]
# L'ACP suit le grand axe du nuage, quel que soit le lien : elle ne regarde pas `y`. SIR trouve la verticale, à quelques degrés près, pour la droite comme pour la marche. La première direction de PLS est entre les deux. Avec la parabole, tournez jusqu'à 90° : le lien saute aux yeux, mais les trois moyennes sont confondues et la covariance est presque nulle. Nous y reviendrons.
#
# Appliquons SIR aux athlètes, pour expliquer la masse maigre par quatre mesures, centrées et réduites afin que leurs poids soient comparables. `np.argsort` donne les numéros des lignes triées, comme `order` dans R, et `np.array_split` les découpe en dix tranches. Dans `np.cov`, `fweights` compte chaque moyenne autant de fois que sa tranche a de lignes. Enfin, `eigh(B, S)` résout $Bw = \lambda S w$ ; son premier résultat contient les valeurs propres.

# %%
from scipy.linalg import eigh
from statsmodels.regression.dimred import PHD, SAVE, SIR

lean = ais["LBM"] + 1e-9 * np.arange(202)  # départage les ex æquo, pour des tranches bien définies
body = ais[["Ht", "Wt", "RCC", "WCC"]]
body = (body - body.mean()) / body.std()

# %% [markdown] tags=["slide"]
# ### SIR sur les athlètes
#
# La masse maigre (`lean`), selon la taille, le poids et les globules (`body`).

# %% tags=["fragment"]
slices = np.array_split(np.argsort(lean.to_numpy()), 10)
means = np.array([body.iloc[rows].mean() for rows in slices])
B = np.cov(means.T, fweights=[len(rows) for rows in slices])
print("À la main :", eigh(B, body.cov())[0][::-1].round(2))

sir = SIR(lean, body).fit(slice_n=20)  # 20 lignes par tranche
print("Avec SIR  :", sir.eigs.round(2))

# %% [markdown]
# Attention : statsmodels attend la réponse **en premier**, à l'inverse de scikit-learn. La première valeur propre, 0,88, domine les autres : une direction porte l'essentiel du lien. Les directions sont les colonnes de `sir.params`. Leur longueur et leur signe sont arbitraires : ramenons la première à la norme 1, et rendons positif son plus gros poids, que `idxmax` repère.


# %%
def first_direction(result):
    w = result.params[0]
    return w / np.linalg.norm(w) * np.sign(w[w.abs().idxmax()])  # plus gros poids positif


first_direction(sir).round(2).to_frame("Poids").T

# %% tags=["slide", "output-only", "folded"]
figure, panels = vt.figure(1, 2, size=(8.5, 3.4), width_ratios=[2, 3])
panels[0].bar(body.columns, first_direction(sir))
panels[0].set(ylabel="Poids dans la première direction")
for sex, label, marker in [("female", "Femmes", "o"), ("male", "Hommes", "^")]:
    rows = ais["sex"] == sex
    panels[1].scatter(
        body[rows] @ first_direction(sir), lean[rows], s=10, marker=marker, label=label
    )
panels[1].set(xlabel="Première composante de SIR", ylabel="Masse maigre (kg)")
panels[1].legend()
figure

# %% [markdown]
# Le poids du corps domine (0,93), suivi des globules rouges et de la taille ; les globules blancs ne comptent presque pas. Le lien est à peu près une droite : nous ne l'avons pas supposé, nous le constatons.
#
# ### Exercice 12.6 · Quatre tranches
#
# Expliquez maintenant la masse grasse, `ais["Bfat"]`, par `body`, avec **quatre tranches**. Quelle est la plus grande valeur propre de SIR ?

# %%
# <solution>
largest = SIR(ais["Bfat"], body).fit(slice_n=50).eigs[0]
# </solution>
vt.exercise("12.6").check(largest)

# %% [markdown] tags=["solution"]
# Avec 202 lignes, chacune des quatre tranches en compte environ 50. La valeur propre est bien plus faible que pour la masse maigre : ces quatre mesures renseignent moins sur la graisse.

# %% [markdown] tags=["slide"]
# ### Ce que SIR ne voit pas
#
# Si $y = (x_1 + x_2)^2$, une tranche de grands $y$ contient des points des deux côtés : sa moyenne reste au centre.
#
# - **SAVE** compare les **variances** des tranches.
# - **pHd** cherche la direction où la réponse est la plus **courbée**.

# %% [markdown] tags=["slide"]
# ### SAVE et pHd
#
# On transforme les variables en $z$, centré et de covariance $I$. On prend les vecteurs propres de
#
# $$M_{\text{SAVE}} = \sum_h \frac{n_h}{n}\,\left(I - \mathrm{Cov}(z \mid \text{tranche } h)\right)^2,$$
#
# $$M_{\text{pHd}} = \frac1n \sum_i (y_i - \overline{y})\, z_i z_i^\top.$$

# %% [markdown]
# Pour SAVE (*sliced average variance estimation*) : dans une direction sans rapport avec `y`, chaque tranche a une variance proche de 1, et la matrice est presque nulle. Pour pHd (*principal Hessian directions*) : si les variables sont gaussiennes, la matrice estime la moyenne des dérivées secondes de la fonction de régression ; on classe ses valeurs propres en valeur absolue, car une bosse compte autant qu'un creux.
#
# Essayons sur des données **simulées** : une parabole en $x_1 + x_2$, et quatre variables inutiles. Les trois méthodes s'appellent de la même façon, `SAVE(y, X).fit()` par exemple ; rangées dans un dictionnaire, elles se parcourent en une boucle.

# %%
cloud = vt.simulate(400, 6, coef=[], seed=0).drop(columns="y")  # données simulées
noise = np.random.default_rng(1).normal(size=400)
index = cloud["x1"] + cloud["x2"]
y_u = index**2 + 0.5 * noise

methods = {"SIR": SIR, "SAVE": SAVE, "pHd": PHD}
weights = pd.DataFrame({name: first_direction(m(y_u, cloud).fit()) for name, m in methods.items()})
weights.T.round(2)

# %% tags=["slide", "output-only", "folded"]
found = cloud @ weights
figure, panels = vt.figure(1, 3, size=(9, 3), sharey=True, notes="Données simulées.")
for axes, name in zip(panels, methods, strict=True):
    axes.plot(found[name], y_u, ".", markersize=3)
    axes.set(title=name, xlabel="Première composante")
panels[0].set(ylabel="y")
figure

# %% [markdown]
# SAVE et pHd mettent presque tout le poids sur `x1` et `x2`, à parts à peu près égales, et la parabole apparaît. SIR renvoie une direction sans intérêt, sans prévenir : regardez toujours le nuage.
#
# ### Exercice 12.7 · À chacune son angle mort
#
# Voici une réponse simulée en forme de S. Laquelle des trois méthodes retrouve le **moins** bien `index` ? Faites un pronostic, puis vérifiez-le par le calcul : pour une direction `w`, la composante est `cloud @ w`, et `index.corr(cloud @ w)` sa corrélation avec `index`. Répondez `"SIR"`, `"SAVE"` ou `"pHd"`.

# %%
y_s = np.tanh(index) + 0.1 * noise
# <solution>
agreement = {
    name: abs(index.corr(cloud @ first_direction(method(y_s, cloud).fit())))
    for name, method in methods.items()
}
blind = min(agreement, key=agreement.get)
# </solution>
vt.exercise("12.7").check(blind)

# %% [markdown] tags=["solution"]
# Un S est courbé dans un sens, puis dans l'autre : sa courbure moyenne est nulle, et pHd n'a presque rien à mesurer. SAVE voit les deux formes, mais il estime une matrice de covariance par tranche et demande donc plus de lignes que SIR.

# %% [markdown]
# ### Prédit-on mieux ?
#
# Ces méthodes donnent une direction, pas une prédiction. Ajustons donc un polynôme de degré 2 sur la première composante (`np.polyfit`, puis `np.polyval` pour prédire). Les classes de statsmodels n'entrent pas dans un pipeline : nous écrivons la boucle, avec `folds.split`, qui fournit les numéros des lignes d'apprentissage et de test.


# %%
def index_rmse(method, X, y):
    errors = []
    for train, test in folds.split(X):
        t = X @ first_direction(method(y.iloc[train], X.iloc[train]).fit())
        curve = np.polyfit(t.iloc[train], y.iloc[train], deg=2)
        errors.append(np.sqrt(np.mean((y.iloc[test] - np.polyval(curve, t.iloc[test])) ** 2)))
    return np.mean(errors)


# %% [markdown]
# Sur la parabole, le pas à pas risque de ne retenir aucune variable, ce que `LinearRegression` refuse : `keep` lui impose donc les deux bonnes, ce qui ne peut guère le désavantager.

# %%
helped = make_pipeline(vt.StepwiseSelector("forward", "BIC", keep=("x1", "x2")), LinearRegression())
cases = {"Athlètes": (body, lean, stepwise), "Parabole (données simulées)": (cloud, y_u, helped)}
contest = pd.DataFrame(index=list(cases))
for label, (table, response, linear) in cases.items():
    contest.loc[label, "Pas à pas"] = rmse(linear, table, response).mean()
    for name, method in methods.items():
        contest.loc[label, name] = index_rmse(method, table, response)

# %% [markdown] tags=["slide"]
# ### Une direction, puis une courbe
#
# RMSE en validation croisée d'un polynôme de degré 2 sur la première composante :

# %% tags=["fragment", "output-only"]
contest.round(2)

# %% [markdown]
# Sur les athlètes, où le lien est presque droit, SIR fait à peine mieux que le pas à pas (3,77 kg contre 3,92). SAVE fait moins bien, et pHd échoue, faute de courbure à mesurer. Sur la parabole, tout s'inverse : SAVE (0,59) et pHd (0,67) approchent l'écart type du bruit, qui vaut 0,5, tandis que SIR et le modèle linéaire restent à 2,69.

# %% [markdown] tags=["slide"]
# ## 7. Choisir des variables sans réponse
#
# Sans $y$, il n'y a plus d'erreur de prédiction. Il faut dire ce qu'est une variable **intéressante**.
#
# | Elle… | Méthode |
# |:--|:--|
# | résume le tableau | ACP parcimonieuse |
# | sépare des groupes | mélange gaussien |
# | est liée aux autres | vraies données contre données mélangées |

# %% [markdown] tags=["slide"]
# ### L'ACP parcimonieuse
#
# L'ACP cherche la meilleure approximation $Z \approx T W^\top$. Ajoutons la pénalité du Lasso sur les poids :
#
# $$\min_{T,\,W}\ \tfrac12 \left\| Z - T W^\top \right\|^2 + \lambda \sum_{j,m} \left| w_{jm} \right|.$$
#
# On alterne : les composantes $T$ étant fixées, un Lasso donne les poids $W$ ; puis on réajuste $T$, dont la norme est bornée.

# %% [markdown]
# On pourrait « arrondir » une ACP en annulant ses petits poids ; la pénalité le fait en réajustant les autres. Reprenons les onze mesures des athlètes, avec deux composantes. Ici encore, $\lambda$ s'appelle `alpha`. Les poids sont dans `components_`, et `np.vstack` les empile, comme `rbind` dans R.

# %%
from sklearn.decomposition import SparsePCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.mixture import GaussianMixture

scaled = StandardScaler().fit_transform(measures)

# %%
dense = PCA(n_components=2).fit(scaled)
sparse = SparsePCA(n_components=2, alpha=6, random_state=0).fit(scaled)

loadings = np.vstack([dense.components_, sparse.components_])
labels = ["ACP 1", "ACP 2", "Parcimonieuse 1", "Parcimonieuse 2"]
loadings = pd.DataFrame(loadings, labels, measures.columns)
loadings.round(2).replace(0, "·")

# %% tags=["slide", "output-only", "folded"]
figure, panels = vt.figure(2, 2, size=(10, 3.8), sharex=True, sharey=True)
for axes, (name, values) in zip(panels.ravel(), loadings.iterrows(), strict=True):
    axes.bar(values.index, values)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(title=f"{name} : {np.count_nonzero(values)} mesures", ylabel="Poids")
figure

# %% [markdown]
# Dans le tableau, les points sont des zéros. Chaque composante de l'ACP mêle les onze mesures. Les composantes parcimonieuses se lisent d'un coup d'œil : le sang et le gabarit pour la première, la graisse pour la seconde. `WCC` et `Fe` n'y figurent plus : c'est une vraie sélection. En échange, on conserve moins de variance, et le résultat dépend de `alpha`, que nous avons choisi pour sa lisibilité.

# %% [markdown] tags=["slide"]
# ### Un groupe ou deux ?
#
# Pour chaque variable, comparons par le BIC une gaussienne (2 paramètres) et un **mélange** de deux (5 paramètres) :
#
# $$\pi\,\mathcal N(\mu_1, \sigma_1^2) + (1-\pi)\,\mathcal N(\mu_2, \sigma_2^2).$$
#
# L'algorithme **EM** alterne deux étapes : calculer la probabilité que chaque ligne vienne de chaque groupe ; réestimer les groupes avec ces poids.


# %% tags=["slide"]
def bic_gain(column):
    values = column.to_frame()
    one = GaussianMixture(1, random_state=0).fit(values)
    two = GaussianMixture(2, random_state=0).fit(values)
    return one.bic(values) - two.bic(values)  # > 0 : le mélange gagne


gains = measures.apply(bic_gain).sort_values(ascending=False)
gains.round().astype(int).to_frame("Gain").T

# %% [markdown]
# `fit` ne reçoit plus de `y`, et `apply` appelle la fonction sur chaque colonne. Trois variables se détachent : `Bfat`, `SSF` et `Fe`. Dessinons-en deux, ainsi que l'hémoglobine.

# %% tags=["slide", "output-only", "folded"]
figure, panels = vt.figure(1, 3, size=(9, 2.9))
for axes, name in zip(panels, ["Bfat", "Fe", "Hg"], strict=True):
    values = measures[[name]].to_numpy()
    axis = np.linspace(values.min(), values.max(), 200).reshape(-1, 1)
    axes.hist(values, bins=20, density=True, color="lightgrey")
    for groups, label in [(1, "Une gaussienne"), (2, "Mélange")]:
        mixture = GaussianMixture(groups, random_state=0).fit(values)
        axes.plot(axis, np.exp(mixture.score_samples(axis)), label=label)
    axes.set(xlabel=name, yticks=[])
panels[0].legend(frameon=False)
figure

# %% [markdown]
# La masse grasse montre un pic étroit et une large bosse. La ferritine n'a qu'un sommet : la seconde gaussienne sert à imiter sa longue queue. **Deux gaussiennes ne prouvent donc pas deux groupes.** À l'inverse, `Hg` diffère nettement entre femmes et hommes (section 3), mais les deux groupes se recouvrent trop pour que le BIC les distingue sans connaître le sexe.
#
# ### Exercice 12.8 · Groupes ou asymétrie ?
#
# Le logarithme corrige une longue queue à droite. Quelles variables de `measures` ont encore un gain de BIC supérieur à 10 une fois passées au logarithme ?

# %%
# <solution>
log_gains = np.log(measures).apply(bic_gain)
grouped = list(log_gains.index[log_gains > 10])
# </solution>
vt.exercise("12.8").check(grouped)

# %% [markdown] tags=["solution"]
# Seule `Bfat` résiste. Le gain de `Fe` devient négatif : il ne venait que de l'asymétrie.

# %% [markdown] tags=["slide"]
# ### Vraies données contre données mélangées
#
# > **Algorithme.**
# >
# > 1. Copier le tableau, et mélanger chaque colonne **séparément**.
# > 2. Entraîner un classifieur à distinguer les vraies lignes des fausses.
# > 3. Garder les variables dont il se sert.
#
# Cette permutation conserve les histogrammes, mais détruit les liens entre variables.

# %% [markdown]
# Nous venons de fabriquer une réponse. Une fausse ligne se trahit par une incohérence, comme un hématocrite élevé avec une hémoglobine basse. Une régression logistique n'y verrait rien, car les deux classes ont les mêmes moyennes. Prenons une **forêt aléatoire**, que la leçon 14 expliquera : il suffit ici de savoir qu'elle détecte les interactions et attribue une importance à chaque variable. Ajoutons une colonne de bruit simulé, qui servira de témoin (`assign` renvoie le tableau avec une colonne en plus). `pd.concat` empile les vraies lignes et les fausses, et `np.repeat` écrit la réponse : 202 fois 1, puis 202 fois 0.

# %% tags=["slide"]
generator = np.random.default_rng(0)
real = measures.assign(bruit=generator.normal(size=202))  # témoin simulé
shuffled = real.apply(generator.permutation)
both, is_real = pd.concat([real, shuffled]), np.repeat([1, 0], 202)

forest = RandomForestClassifier(n_estimators=100, random_state=0)
accuracy = cross_val_score(forest, both, is_real, cv=folds).mean()
print(f"Lignes bien classées : {accuracy:.2f}")

# %% tags=["slide", "output-only", "folded"]
importances = pd.Series(forest.fit(both, is_real).feature_importances_, both.columns)
importances = importances.sort_values(ascending=False)
figure, axes = vt.figure(size=(7.5, 3.2), notes="La colonne « bruit » est simulée.")
axes.bar(importances.index, importances)
axes.axhline(importances["bruit"], color="#d55e00", linestyle="--", label="Niveau du témoin")
axes.set(ylabel="Importance")
axes.legend()
figure

# %% [markdown]
# La forêt reconnaît environ neuf lignes sur dix, contre une sur deux au hasard. `WCC` et `Fe` restent près du témoin : elles sont peu liées aux autres, et l'ACP parcimonieuse les écartait déjà. Le mélange gaussien, lui, retenait `Fe` : chaque méthode répond à sa propre question.
#
# Ces choix aident-ils à prédire une réponse qu'ils n'ont pas vue ? Reprenons le sexe des athlètes, avec `percent_right`. `SelectKBest` accepte toute fonction qui reçoit `X` et `y`, et rend une note par colonne : les deux nôtres ignorent `y`. (`permuted` mélange chaque colonne séparément.)


# %%
def mixture_scores(X, y):
    return pd.DataFrame(X).apply(bic_gain).to_numpy()


def forest_scores(X, y):
    both = np.vstack([X, np.random.default_rng(0).permuted(X, axis=0)])
    forest = RandomForestClassifier(n_estimators=50, random_state=0)
    return forest.fit(both, np.repeat([1, 0], len(X))).feature_importances_


reducers = {
    "ACP, 2 composantes": PCA(n_components=2),
    "ACP parcimonieuse, 2 composantes": sparse,
    "Mélange gaussien, 3 mesures": SelectKBest(mixture_scores, k=3),
    "Données mélangées, 3 mesures": SelectKBest(forest_scores, k=3),
}
percents = {name: percent_right(reducer) for name, reducer in reducers.items()}
percents["Pas à pas, qui voit la réponse"] = to_beat

# %% [markdown] tags=["slide"]
# ### Choisir sans réponse, puis prédire

# %% tags=["fragment", "output-only"]
pd.Series(percents).round(1).to_frame("Sexe bien prédit (%)")

# %% [markdown]
# Aucune ne dépasse le pas à pas, mais trois sur quatre l'égalent ou presque : le sexe est l'une des grandes sources de variation de ce tableau. Rien ne le garantissait. Souvenez-vous de l'octane, que la première composante prédisait si mal.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Quand $p > n$, un ajustement parfait ne prouve rien.
# - Tout ce qui apprend des données va **dans le pipeline**.
# - Le criblage est rapide, mais garde les doublons.
# - L'ACP maximise la variance, PLS la covariance, SIR la séparation des tranches.
# - Projeter n'est pas sélectionner.
# - Sans réponse, définissez d'abord ce que vous cherchez.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# ais <- read.csv("datasets/ais.csv", stringsAsFactors = TRUE)
# gasoline <- read.csv("datasets/gasoline.csv")
#
# # Criblage, par ANOVA puis par corrélation
# mesures <- ais[, -(1:2)]
# sapply(mesures, function(x) anova(lm(x ~ ais$sex))$F[1])
# head(sort(abs(cor(gasoline[, -1], gasoline$octane)[, 1]), decreasing = TRUE), 10)
#
# # ACP, puis PCR et PLS avec le paquet pls
# library(pls)
# acp <- prcomp(gasoline[, -1], scale. = TRUE)
# m_pcr <- pcr(octane ~ ., data = gasoline, ncomp = 10, scale = TRUE, validation = "CV")
# m_pls <- plsr(octane ~ ., data = gasoline, ncomp = 10, scale = TRUE, validation = "CV")
# RMSEP(m_pls)
#
# # SIR, à la main
# x <- scale(ais[, c("Ht", "Wt", "RCC", "WCC")])
# tranche <- cut(rank(ais$LBM, ties.method = "first"), 10)
# B <- cov(apply(x, 2, ave, tranche))
# eigen(solve(cov(x), B))
#
# # Les données mélangées
# melange <- as.data.frame(lapply(mesures, sample))
# ```
#
# Les blocs et les tranches ne sont pas exactement les nôtres, donc les nombres diffèrent un peu. Le paquet dr propose SIR, SAVE et pHd, avec des tests du nombre de directions ; mclust ajuste les mélanges gaussiens, et elasticnet une ACP parcimonieuse.
#
# ## Quiz

# %%
vt.quiz("12")
