# %% [markdown] tags=["slide"]
# # Leçon 14 · Arbres et ensembles
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - construire, lire et élaguer un arbre ;
# - chercher un groupe à risque avec PRIM ;
# - combiner des modèles : bagging, boosting, empilement, forêt ;
# - mesurer l'importance d'une variable, et vous en méfier.

# %% [markdown]
# **Prérequis :** la validation croisée (leçon 8), les régressions de Poisson et logistique (leçon 9), le bootstrap (leçon 11), scikit-learn (leçon 12). **Durée :** deux heures, avec une pause après la section 3.

# %%
import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.dummy import DummyRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneGroupOut,
    PredefinedSplit,
    RepeatedStratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text, plot_tree

import varsel_teach as vt
from varsel_teach.display.palette import BLUE, GREEN, ORANGE
from varsel_teach.methods.prim import Prim
from varsel_teach.widgets.prim_steps import PrimSteps

# %% [markdown] tags=["slide"]
# ## 1. Un arbre de décision : CART
#
# Données réelles `kyphosis` : après une opération de la colonne vertébrale, certains enfants gardent une déformation, la cyphose. **Quelles questions poser pour repérer les enfants à risque ?**

# %% [markdown]
# On connaît l'âge en mois (`Age`), le nombre de vertèbres concernées (`Number`) et le numéro de la plus haute vertèbre opérée (`Start`).

# %% tags=["fragment"]
kyphosis = vt.load_data("kyphosis")
children = kyphosis[["Age", "Number", "Start"]]
sick = (kyphosis["Kyphosis"] == "present").astype(int)
print(f"{sick.sum()} cyphoses sur {len(sick)} enfants")

# %% [markdown]
# Un médecin ne calcule pas $\beta + \sum_j \alpha_j x_j$. Il pose une question, puis une autre qui dépend de la réponse. CART (*Classification And Regression Trees*) fait de même. Chaque question, ou **coupure**, est de la forme « $x_j \le s$ ? » et partage un groupe, ou **nœud**, en deux. Le premier nœud est la **racine**, les derniers sont les **feuilles**. Dans une feuille, on prédit la moyenne de la réponse : ici, la part de cyphoses.

# %% [markdown] tags=["slide"]
# ### Choisir une coupure
#
# Un nœud $t$ de $n_t$ lignes, dont une part $\hat p$ de cyphoses, a pour **impureté de Gini**
#
# $$i(t) = 2\,\hat p\,(1 - \hat p).$$

# %% [markdown] tags=["fragment"]
# On cherche la variable et le seuil de plus grand **gain**, $g$ et $d$ étant les groupes de gauche et de droite :
#
# $$\Delta = i(t) - \frac{n_g}{n_t}\, i(g) - \frac{n_d}{n_t}\, i(d).$$

# %% [markdown]
# L'impureté est nulle quand le groupe est homogène, et maximale quand il est partagé par moitié. C'est le double de la variance d'une réponse codée 0 ou 1. Calculons le gain de la question « `Start` ≤ 8,5 ? ». `left` est une colonne de booléens : `~left` est son contraire, et `left.mean()` la part de vrais.


# %% tags=["slide"]
def gini(y):
    return 2 * y.mean() * (1 - y.mean())


left = children["Start"] <= 8.5
before = gini(sick)
after = left.mean() * gini(sick[left]) + (~left).mean() * gini(sick[~left])
print(f"Gain : {before:.4f} - {after:.4f} = {before - after:.4f}")

# %% [markdown]
# Cette seule question retire un quart de l'impureté.
#
# ### Exercice 14.1 · Une coupure rivale
#
# Calculez le gain de la coupure « `Number` ≤ 4,5 ? » à la racine. Fait-elle mieux ?

# %%
# <solution>
few = children["Number"] <= 4.5
gain = gini(sick) - few.mean() * gini(sick[few]) - (~few).mean() * gini(sick[~few])
# </solution>
vt.exercise("14.1").check(gain)

# %% [markdown] tags=["solution"]
# Le gain est bien plus faible que celui de `Start`. La pondération est essentielle : sans elle, isoler un seul enfant, groupe parfaitement pur, passerait pour une excellente coupure.

# %% [markdown] tags=["slide"]
# ### Faire pousser l'arbre
#
# > **Algorithme.** Au départ, toutes les lignes sont dans la racine.
# >
# > 1. Essayer toutes les variables et tous les seuils.
# > 2. Faire la coupure de plus grand gain.
# > 3. Recommencer dans chacun des deux groupes, tant qu'il est impur et assez grand.

# %% [markdown]
# Comme la sélection ascendante, c'est une recherche gloutonne : une coupure n'est jamais remise en cause. Demandons, pour commencer, cinq feuilles d'au moins sept enfants. `random_state` ne sert qu'à départager les coupures ex æquo.

# %%
small_tree = DecisionTreeClassifier(max_leaf_nodes=5, min_samples_leaf=7, random_state=0)
small_tree.fit(children, sick)
print(f"{small_tree.get_n_leaves()} feuilles")

# %% tags=["slide", "output-only", "folded"]
figure, (drawing, plane) = vt.figure(1, 2, size=(10.5, 4.4), width_ratios=[3, 2])
for label in plot_tree(
    small_tree, feature_names=list(children), impurity=False, label="none", fontsize=10, ax=drawing
):
    label.set_text(label.get_text().replace("True", "oui").replace("False", "non"))
drawing.set_title("Question, effectif, [sans cyphose, avec cyphose]", fontsize=11)
start, age = np.meshgrid(np.arange(0.75, 19, 0.5), np.arange(0.5, 210))
grid = pd.DataFrame({"Age": age.ravel(), "Number": 4, "Start": start.ravel()})
risk = small_tree.predict_proba(grid)[:, 1].reshape(age.shape)
shades = plane.pcolormesh(start, age, risk, cmap="Oranges", vmin=0, vmax=1)
plane.plot("Start", "Age", ".", data=children[sick == 0], label="sans cyphose")
plane.plot("Start", "Age", "k^", data=children[sick == 1], label="avec cyphose")
plane.set(xlabel="Start", ylabel="Age (mois)", xticks=[1, 5, 10, 15])
plane.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
figure.colorbar(shades, label="Risque prédit")
figure

# %% [markdown]
# On descend à gauche quand la réponse est oui. Parmi les 19 enfants opérés haut (`Start` ≤ 8,5), 11 ont une cyphose ; parmi les 29 opérés le plus bas, aucun. À droite, le même arbre découpe le plan en rectangles. L'âge n'intervient que dans une partie du plan : l'arbre a trouvé seul une **interaction**. Et `Number` n'apparaît nulle part : **un arbre sélectionne ses variables**.
#
# Pour une réponse quantitative, on parle d'**arbre de régression**. L'impureté est la variance ; maximiser le gain revient à minimiser la somme des SCR des deux groupes, chacun autour de sa moyenne.
#
# ### Exercice 14.2 · Le cœur de l'algorithme
#
# Écrivez `best_cut(x, y)`, qui reçoit deux tableaux numpy et renvoie le seuil minimisant cette somme. Les seuils candidats sont les milieux entre deux valeurs distinctes consécutives de `x` ; `np.unique(x)` donne ces valeurs, triées.


# %%
def best_cut(x, y):
    # <solution>
    def total_rss(cut):
        return sum(((group - group.mean()) ** 2).sum() for group in (y[x <= cut], y[x > cut]))

    values = np.unique(x)
    return min((values[:-1] + values[1:]) / 2, key=total_rss)
    # </solution>


vt.exercise("14.2").check(best_cut)

# %% [markdown] tags=["solution"]
# CART répète ce calcul pour chaque variable, dans chaque nœud. Les groupes ne dépendent que de l'**ordre** des valeurs de `x` : il est inutile de réduire les variables ou d'en prendre le logarithme.

# %% [markdown] tags=["slide"]
# ### Élaguer
#
# Un grand arbre apprend l'échantillon par cœur. On le laisse pousser, puis on garde le sous-arbre $T$ qui minimise
#
# $$R(T) + \alpha\,|T|, \qquad R(T) = \sum_{\text{feuilles } t} \frac{n_t}{n}\, i(t).$$
#
# $|T|$ est le nombre de feuilles. Le prix $\alpha$ d'une feuille se choisit par validation croisée.

# %% [markdown]
# Vous reconnaissez la forme de l'AIC : un défaut d'ajustement, plus une pénalité. (Cet $\alpha$ sans indice est un réglage, pas un coefficient.) Pourquoi ne pas simplement s'arrêter plus tôt ? Parce qu'une coupure médiocre peut en préparer une excellente. Quand $\alpha$ augmente, les branches tombent une à une, en commençant par celle qui rapporte le moins par feuille : `cost_complexity_pruning_path` donne les valeurs où cela se produit.

# %% [markdown] tags=["slide"]
# ### Combien de feuilles ?
#
# Le **score de Brier** est l'erreur quadratique moyenne des risques prédits : $\frac1n \sum_i (y_i - \hat p_i)^2$.

# %% [markdown]
# Les enfants étant peu nombreux, on répète la validation croisée trois fois, avec des blocs **stratifiés** : chacun a la même part de cyphoses. `predict_proba` donne une colonne de probabilités par classe : `[:, 1]` prend celle des cyphoses. Dans scikit-learn, $\alpha$ s'appelle `ccp_alpha` ; lui ajouter `1e-9` nous place juste après la chute de la branche.

# %%
repeated = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)


def brier(model, scoring="neg_brier_score"):
    return -cross_val_score(model, children, sick, cv=repeated, scoring=scoring).mean()


rows = []
path = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(children, sick)
for alpha in path.ccp_alphas:
    tree = DecisionTreeClassifier(ccp_alpha=alpha + 1e-9, random_state=0).fit(children, sick)
    fitted = mean_squared_error(sick, tree.predict_proba(children)[:, 1])
    rows.append((tree.get_n_leaves(), alpha, fitted, brier(tree)))
pruning = pd.DataFrame(rows, columns=["Feuilles", "α", "Apprentissage", "Validation"])
pruning.set_index("Feuilles").round(3)

# %% tags=["fragment", "output-only", "folded"]
figure, axes = vt.figure(size=(6.4, 3.2))
pruning.plot(x="Feuilles", y=["Apprentissage", "Validation"], marker="o", ax=axes)
axes.set(ylabel="Score de Brier", xticks=pruning["Feuilles"])
axes.legend(loc="center right")
figure

# %% [markdown]
# Avec 17 feuilles, l'arbre ne se trompe sur aucun enfant connu, et c'est le pire en validation (0,231). L'élagage ramène le score à 0,181 pour deux feuilles, et à 0,173 pour le plus fort $\alpha$. (Les feuilles sont comptées sur l'arbre de tous les enfants ; dans un bloc, le même $\alpha$ peut en laisser plus, ou moins.) D'ordinaire, la courbe de validation dessine un U. Ici, avec si peu de cas, elle ne garantit même pas la première coupure.
#
# Comparons à la régression logistique sélectionnée par l'AIC (`C=np.inf` lui ôte toute pénalité). Pour être équitable, chaque méthode refait ses choix dans chaque bloc : `GridSearchCV` choisit $\alpha$ par une validation croisée interne. `DummyRegressor` prédit la part de cyphoses par `predict`, et non par `predict_proba` : son score de Brier se demande sous le nom d'erreur quadratique.

# %%
logistic = make_pipeline(vt.StepwiseSelector(family="binomial"), LogisticRegression(C=np.inf))
pruned = GridSearchCV(
    DecisionTreeClassifier(random_state=0),
    {"ccp_alpha": [0.01, 0.03, 0.1]},
    cv=3,
    scoring="neg_brier_score",
)
risks = {
    "Même risque pour tous": brier(DummyRegressor(), "neg_mean_squared_error"),
    "Arbre élagué": brier(pruned),
    "Logistique sélectionnée": brier(logistic),
}

# %% [markdown] tags=["slide"]
# ### L'arbre prédit-il mieux ?

# %% tags=["fragment", "output-only"]
pd.Series(risks, name="Score de Brier en validation").round(3).to_frame()

# %% [markdown] tags=["fragment"]
# **Un arbre facile à lire n'est pas pour autant un arbre fiable.**

# %% [markdown]
# La régression logistique gagne (0,150), et l'arbre élagué (0,175) ne bat même pas un risque identique pour tous (0,166).
#
# ### Exercice 14.3 · Élaguer à la main
#
# Sur d'autres données, l'élagage propose cinq arbres. Combien de feuilles a celui que l'on retient pour $\alpha = 3/100$ ?
#
# ```text
# feuilles     1      2      4      7     12
# R(T)       0.50   0.34   0.22   0.16   0.13
# ```

# %%
# <solution>
impurity = pd.Series({1: 0.50, 2: 0.34, 4: 0.22, 7: 0.16, 12: 0.13})
leaves = (impurity + 0.03 * impurity.index).idxmin()
# </solution>
vt.exercise("14.3").check(leaves)

# %% [markdown] tags=["solution"]
# Passer de quatre à sept feuilles fait gagner six centièmes, mais les trois feuilles en coûtent neuf.

# %% [markdown] tags=["slide"]
# ## 2. Comptages et valeurs manquantes
#
# Pour un comptage, l'impureté d'un nœud de moyenne $\overline{y}_t$ est sa **déviance de Poisson** moyenne :
#
# $$i(t) = \frac{2}{n_t} \sum_{k \in t} y_k \ln\frac{y_k}{\overline{y}_t}.$$
#
# Essayons sur les captures de moustiques `anopheles` (données simulées).

# %% [markdown]
# Le terme $y_k - \overline{y}_t$ de la leçon 9 a disparu, car sa somme est nulle dans le nœud. Comme à la leçon 13, `pd.get_dummies` remplace chaque facteur par ses indicatrices.

# %%
anopheles = vt.load_data("anopheles")  # données simulées
catches = anopheles["anopheles"]
sites = anopheles.drop(columns=["anopheles", "village", "house", "mission"])
sites = pd.get_dummies(sites, drop_first=True, dtype=float)

# %% [markdown] tags=["slide"]
# ### Les anophèles attendus (données simulées)

# %% tags=["fragment", "output-only"]
count_tree = DecisionTreeRegressor(criterion="poisson", max_leaf_nodes=5, random_state=0)
count_tree.fit(sites, catches)
print(export_text(count_tree, feature_names=list(sites)))

# %% [markdown]
# Chaque décalage vers la droite descend d'un niveau dans l'arbre ; pour une indicatrice, `<= 0.50` se lit « non ». On attend 8,02 anophèles pendant les grandes pluies, près d'un cours d'eau, s'il a beaucoup plu. L'arbre retient la saison, la pluie et le cours d'eau, qui sont bien dans le vrai modèle, mais il manque le sol et la végétation. Prédit-il mieux qu'une régression de Poisson sélectionnée par le BIC ? Mettons de côté chaque village à son tour, comme à la leçon 10 : c'est le rôle de `LeaveOneGroupOut` et de `groups`. L'écriture `**by_village` passe le contenu d'un dictionnaire comme arguments nommés.

# %%
selector = vt.StepwiseSelector(family="poisson", criterion="BIC")
poisson = make_pipeline(selector, StandardScaler(), PoissonRegressor(alpha=0))
by_village = {"cv": LeaveOneGroupOut(), "groups": anopheles["village"]}
deviance = {}
for name, model in {"Moyenne": DummyRegressor(), "Arbre": count_tree, "Poisson": poisson}.items():
    scores = cross_val_score(
        model, sites, catches, scoring="neg_mean_poisson_deviance", **by_village
    )
    deviance[name] = -scores.mean()
pd.Series(deviance, name="Déviance moyenne (données simulées)").round(2).to_frame()

# %% [markdown]
# L'arbre (3,74) bat la moyenne (4,36), et perd contre la régression (2,97). C'était prévisible : ces données ont été simulées avec un modèle log-linéaire, qu'un escalier de cinq marches imite mal.

# %% [markdown] tags=["slide"]
# ### Un arbre tolère les valeurs manquantes
#
# - **scikit-learn** essaie d'envoyer les manquants à gauche, puis à droite, et garde le meilleur gain. S'il n'en a vu aucun, il les envoie vers le groupe le plus nombreux.
# - **rpart**, en R, pose une question de secours, sur la variable qui imite le mieux la coupure.

# %% tags=["fragment", "output-only"]
unknown_start = pd.DataFrame({"Age": [80, 80], "Number": [4, 4], "Start": [5, np.nan]})
unknown_start.assign(Risque=small_tree.predict_proba(unknown_start)[:, 1].round(2))

# %% [markdown]
# Aucune ligne n'est perdue, alors qu'une régression écarte les lignes incomplètes. Mais tolérer n'est pas deviner : quand `Start` manque, le même enfant suit la majorité et reçoit un tout autre risque, sans aucun avertissement.

# %% [markdown] tags=["slide"]
# ## 3. PRIM : chercher une bosse
#
# Parfois, on ne veut pas prédire partout, mais décrire **un groupe où la réponse est élevée**.
#
# PRIM (*Patient Rule Induction Method*) cherche une **boîte** : un intervalle par variable. Son **support** est la part des lignes qu'elle contient.

# %% [markdown] tags=["slide"]
# > **Algorithme.** La boîte contient d'abord tout.
# >
# > 1. **Éplucher** : sur une face, retirer une part $\alpha$ des lignes de la boîte, en laissant la plus forte moyenne.
# > 2. Répéter jusqu'au support minimal ; garder la meilleure boîte.
# > 3. **Recoller** des tranches, tant que la moyenne ne baisse pas.
# > 4. Ôter ces lignes ; chercher une autre boîte.

# %% [markdown]
# Avec $p$ variables, une boîte a $2p$ faces, donc $2p$ tranches candidates. La méthode est dite **patiente**. Un arbre qui coupe par moitié a épuisé 300 lignes en huit questions ; après $k$ épluchages, il reste environ $n(1-\alpha)^k$ lignes, et une décision malheureuse coûte peu. Les ex æquo partent ensemble, ce qui épaissit certaines tranches : pour ne pas les avantager, on compare les hausses de la moyenne **par ligne retirée**. (Cet $\alpha$ n'a rien à voir avec celui de l'élagage.)
#
# Simulons une bosse connue : la probabilité que $y = 1$ vaut 0,9 dans un carré, et 0,1 ailleurs.

# %%
rng = np.random.default_rng(5)
points = pd.DataFrame(rng.uniform(size=(300, 2)), columns=["x1", "x2"])
points.attrs["label"] = "Données simulées."
in_square = points["x1"].between(0.5, 0.9) & points["x2"].between(0.2, 0.6)
hit = rng.binomial(1, np.where(in_square, 0.9, 0.1))

# %% [markdown]
# ### Prédisez, puis essayez

# %% [markdown] tags=["slide"]
# 1. Regardez le nuage : par quel côté l'épluchage va-t-il commencer ? Cliquez sur **Suivant**.
# 2. Quand la boîte sera entrée dans le carré, la moyenne montera-t-elle encore aussi vite ?
# 3. Avec des tranches de 40 %, la boîte finale sera-t-elle plus proche du vrai carré, en tirets ? Et avec 5 % ?

# %% [markdown] tags=["slide"]
# ### Éplucher, puis recoller

# %% tags=["fragment", "output-only"]
PrimSteps(Prim(alpha=0.2, min_support=0.1), points, hit, truth=[(0.5, 0.9), (0.2, 0.6)])

# %% [markdown]
# On retire d'abord le bas du nuage, puis la gauche. La moyenne monte à chaque tranche, puis ralentit vers 0,9 : dans le carré, il n'y a plus rien à gagner. Les derniers épluchages entament le carré, et le recollage rend six lignes. À 40 %, les tranches sont trop grossières pour en suivre les bords. À 5 %, elles contiennent si peu de lignes que le hasard les départage, et la boîte s'égare : sur cet échantillon, c'est 10 % qui fait le mieux.

# %% [markdown] tags=["slide"]
# ### PRIM sur `kyphosis`

# %% [markdown]
# Revenons aux enfants, en exigeant que la boîte en contienne au moins un sur cinq. `Prim` s'utilise comme un modèle de scikit-learn : il prédit la moyenne de la boîte, ou celle du reste.

# %% tags=["fragment"]
prim = Prim(alpha=0.1, min_support=0.2).fit(children, sick)
print(prim.rules().round(2).to_string())
print(f"Brier en validation : {brier(prim, 'neg_mean_squared_error'):.3f}")

# %% [markdown]
# La règle tient en une phrase, et utilise les trois variables : 72 % de cyphoses dans la boîte, contre 6 % ailleurs. Elle retient un âge **intermédiaire**, ce qu'un effet linéaire ne peut pas exprimer. En validation, PRIM (0,160) fait mieux que l'arbre élagué, sans rattraper la logistique (0,150). Mais peut-on croire ces 72 % ?
#
# ### Exercice 14.4 · Une bosse dans du bruit
#
# Ci-dessous, `coin` est tiré à pile ou face, sans lien avec les dix variables de `noise` (données simulées). Ajustez `Prim(min_support=0.15)` sur les 100 premières lignes, et admirez la moyenne qu'annonce `rules()`. Que vaut la moyenne de `coin` dans cette boîte **sur les 1 900 autres lignes** ? `noise[:100]` désigne les premières, `noise[100:]` les suivantes. La méthode `apply(X)` renvoie un numéro par ligne : 1 dans la boîte, 0 ailleurs.

# %%
rng = np.random.default_rng(2)
noise, coin = rng.uniform(size=(2000, 10)), rng.integers(0, 2, size=2000)
# <solution>
lucky = Prim(min_support=0.15).fit(noise[:100], coin[:100])
new_mean = coin[100:][lucky.apply(noise[100:]) == 1].mean()
# </solution>
vt.exercise("14.4").check(new_mean)

# %% [markdown] tags=["solution"]
# À l'apprentissage, la boîte ne contient que des 1. Sur des lignes nouvelles, on retombe près d'une chance sur deux. PRIM trouve une bosse même là où il n'y en a pas : sa moyenne est aussi optimiste qu'une p-valeur après sélection (leçon 11).

# %% [markdown]
# **C'est le moment de la pause.** Un arbre seul se lit bien, mais prédit mal. Dans la suite, nous en combinerons des dizaines : c'est un **ensemble**.

# %% [markdown] tags=["slide"]
# ## 4. Le bagging
#
# Données réelles `ozone` : prédire la pollution de Los Angeles à partir de huit mesures météorologiques.
#
# Un arbre est **instable** : changez quelques jours, et ses prédictions changent. **Peut-on tirer parti de ce défaut ?**

# %% [markdown]
# Nous écartons `temp_el_monte`, trop souvent manquante, puis les jours incomplets, pour que le modèle linéaire puisse concourir. Pour pouvoir dessiner, commençons avec une seule variable, la température, et ajustons un arbre sur chacun de 50 échantillons bootstrap. `max_depth=3` le limite à trois questions successives : c'est sa **profondeur**. `reshape(-1, 1)` fait d'un vecteur un tableau à une colonne.

# %%
ozone = vt.load_data("ozone").drop(columns=["day", "weekday", "temp_el_monte"]).dropna()
weather, pollution = ozone.drop(columns=["month", "ozone"]), ozone["ozone"]
rng, n = np.random.default_rng(0), len(ozone)
temperature, degrees = weather[["temp_sandburg"]].to_numpy(), np.arange(25, 94)
curves = []
for _ in range(50):
    drawn = rng.integers(n, size=n)  # n numéros de ligne, avec remise
    tree = DecisionTreeRegressor(max_depth=3).fit(temperature[drawn], pollution.iloc[drawn])
    curves.append(tree.predict(degrees.reshape(-1, 1)))

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(1, 2, size=(9.5, 3.4), sharey=True)
for panel, heading in zip(axes, ["Trois des arbres", "La moyenne des 50"], strict=True):
    panel.plot(temperature, pollution, ".", color="0.8", markersize=4)
    panel.set(title=heading, xlabel="Température à Sandburg (°F)")
axes[0].plot(degrees, np.transpose(curves[:3]), drawstyle="steps-mid")
axes[1].plot(degrees, np.mean(curves, axis=0), linewidth=2.5)
axes[0].set_ylabel("Ozone")
figure

# %% [markdown]
# Chaque arbre place ses marches ailleurs. Dans la moyenne, ces hasards se compensent en partie, et il reste une courbe bien plus régulière.

# %% [markdown] tags=["slide"]
# ### Faire la moyenne de $B$ arbres
#
# Le **bagging** (*bootstrap aggregating*) ajuste un grand arbre $\hat f_b$ sur chacun de $B$ échantillons bootstrap, et prédit $\hat f_{\mathrm{bag}}(x) = \frac1B \sum_b \hat f_b(x)$.

# %% [markdown] tags=["fragment"]
# Pour des prédictions de variance $\sigma^2$ et de corrélation $\rho$ deux à deux,
#
# $$\mathrm{Var}\,\hat f_{\mathrm{bag}}(x) = \frac{B\sigma^2 + B(B-1)\rho\sigma^2}{B^2} = \rho\sigma^2 + \frac{1-\rho}{B}\,\sigma^2.$$

# %% [markdown]
# Le numérateur additionne $B$ variances et $B(B-1)$ covariances. Ces variances décrivent ce qui changerait avec d'autres données ; les arbres sont corrélés parce qu'ils puisent tous dans les mêmes. Le biais, lui, reste celui d'un arbre : c'est pourquoi on n'élague pas. En classification, on fait la moyenne des probabilités prédites.
#
# Reprenons les huit variables. Deux jours voisins se ressemblent : nos quatre blocs de validation seront faits de mois entiers. `PredefinedSplit` reçoit le numéro de bloc de chaque ligne, ici le reste de la division du mois par 4. On mesure l'erreur quadratique moyenne (EQM).

# %%
by_month = PredefinedSplit(ozone["month"] % 4)


def fold_errors(model):
    return -cross_val_score(
        model, weather, pollution, cv=by_month, scoring="neg_mean_squared_error"
    )


linear = make_pipeline(vt.StepwiseSelector(), LinearRegression())
errors = {
    "Linéaire sélectionné": fold_errors(linear),
    "Un grand arbre": fold_errors(DecisionTreeRegressor(random_state=0)),
    "Bagging": fold_errors(ensemble.BaggingRegressor(n_estimators=50, random_state=0)),
}
pd.DataFrame(errors).mean().round(1).to_frame("EQM")

# %% [markdown]
# Cinquante arbres médiocres font un bon modèle : l'erreur tombe de 36,6 à 20,3, un peu sous celle du modèle linéaire (21,7). En échange, il n'y a plus d'arbre à lire, et presque toutes les variables servent quelque part. Le bagging n'aide que les méthodes instables : la moyenne de régressions linéaires sur les mêmes variables redonne à peu près la régression de départ. Et le gain n'est pas garanti : il se vérifie par validation croisée.
#
# ### Exercice 14.5 · Plus d'arbres, ou des arbres plus variés ?
#
# On suppose $\sigma^2 = 16$. Donnez la liste des trois variances de $\hat f_{\mathrm{bag}}(x)$ pour : 20 arbres avec $\rho = 1/2$ ; 2 000 arbres avec $\rho = 1/2$ ; 20 arbres avec $\rho = 1/5$.

# %%
# <solution>
settings = [(20, 0.5), (2000, 0.5), (20, 0.2)]
variances = [16 * (rho + (1 - rho) / size) for size, rho in settings]
# </solution>
vt.exercise("14.5").check(variances)

# %% [markdown] tags=["solution"]
# Cent fois plus d'arbres ne gagnent presque rien : on bute sur le plancher $\rho\sigma^2$. Réduire la corrélation divise la variance par plus de deux. Ce sera l'idée de la forêt aléatoire.

# %% [markdown] tags=["slide"]
# ## 5. Le boosting et MART
#
# Cette fois, chaque **petit** arbre corrige les précédents.
#
# > **Algorithme.** On part de $F_0(x) = \overline{y}$. Pour $m = 1, \dots, M$ :
# >
# > 1. calculer les résidus $r_i = y_i - F_{m-1}(x_i)$ ;
# > 2. ajuster un petit arbre $h_m$ à ces résidus ;
# > 3. poser $F_m = F_{m-1} + \nu\, h_m$, avec un petit **pas** $\nu$.

# %% [markdown]
# Le bagging réduit la variance de grands arbres ; le boosting réduit le biais de petits arbres. Le résultat est une somme d'arbres, d'où le nom MART (*Multiple Additive Regression Trees*).
#
# On dit aussi **boosting de gradient**. En effet, pour la perte $L(y, F) = \frac12 (y - F)^2$, le résidu est $-\partial L / \partial F$ : chaque arbre fait un pas dans la direction où la perte descend. Pour une autre perte, on ajuste l'arbre à cette même quantité, qui devient $y - \hat p$ pour une réponse binaire, $y - \hat\mu$ pour un comptage.
#
# ### Exercice 14.6 · Trouvez l'erreur
#
# Cette fonction doit renvoyer les valeurs ajustées par un boosting de **souches**, c'est-à-dire d'arbres à une seule question. Elle contient **deux** erreurs : écrivez la version corrigée.
#
# ```python
# def boost(X, y, n_trees, rate):
#     prediction = np.full(len(y), y.mean())
#     residuals = y - prediction
#     for _ in range(n_trees):
#         stump = DecisionTreeRegressor(max_depth=1).fit(X, residuals)
#         prediction = prediction + stump.predict(X)
#     return prediction
# ```


# %%
def boost(X, y, n_trees, rate):
    # <solution>
    prediction = np.full(len(y), y.mean())
    for _ in range(n_trees):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y - prediction)
        prediction = prediction + rate * stump.predict(X)
    return prediction
    # </solution>


vt.exercise("14.6").check(boost)

# %% [markdown] tags=["solution"]
# Les résidus se recalculent à chaque tour, sans quoi on ajoute toujours le même arbre. Et l'on n'ajoute que la fraction `rate` de chaque correction.

# %% [markdown] tags=["slide"]
# ### Combien d'arbres ?
#
# Apprenons sur huit mois, et suivons l'erreur sur les quatre autres, arbre après arbre.

# %% [markdown]
# `learning_rate` est le pas $\nu$, et `staged_predict` donne les prédictions de $F_1$, $F_2$, etc. Pour le bagging, on fait la moyenne des premiers arbres de la liste `estimators_`.

# %%
held = ozone["month"] % 3 == 0
bag = ensemble.BaggingRegressor(n_estimators=100, random_state=0)
bag.fit(weather[~held], pollution[~held])
each = np.array([tree.predict(weather[held].to_numpy()) for tree in bag.estimators_])
stages = {"Bagging": [each[:size].mean(axis=0) for size in range(1, 101)]}
for rate in (0.5, 0.05):
    model = ensemble.GradientBoostingRegressor(
        n_estimators=300, learning_rate=rate, max_depth=2, random_state=0
    )
    model.fit(weather[~held], pollution[~held])
    stages[f"Boosting, ν = {rate}"] = list(model.staged_predict(weather[held]))

# %% tags=["fragment", "output-only", "folded"]
figure, axes = vt.figure(size=(6.4, 3.2))
for name, predictions in stages.items():
    curve = ((np.array(predictions) - pollution[held].to_numpy()) ** 2).mean(axis=1)
    axes.semilogx(range(1, len(curve) + 1), curve, label=name)
axes.set(xlabel="Nombre d'arbres", ylabel="EQM sur les mois mis de côté")
axes.set_xticks([1, 3, 10, 30, 100, 300], labels=[1, 3, 10, 30, 100, 300])
axes.legend()
figure

# %% [markdown]
# L'erreur du bagging se stabilise : un arbre de plus ne coûte que du temps. Celle du boosting **remonte**, car les derniers arbres ajustent du bruit. Avec un grand pas, le minimum est atteint en quelques arbres, puis vite perdu ; avec un petit pas, il vient plus tard et la remontée est lente. Le nombre d'arbres est donc un réglage à valider, comme le λ du Lasso. Sur ce découpage, le bagging fait aussi bien que le meilleur boosting.
#
# Revenons aux quatre blocs, avec un réglage prudent : 100 arbres de profondeur 2, un petit pas, et chaque arbre ajusté sur une moitié des lignes tirée au hasard (`subsample`).

# %%
mart = ensemble.GradientBoostingRegressor(
    n_estimators=100, learning_rate=0.05, max_depth=2, subsample=0.5, random_state=0
)
errors["Boosting"] = fold_errors(mart)
print(f"EQM du boosting : {errors['Boosting'].mean():.1f}")

# %% [markdown] tags=["slide"]
# ### Ce que le boosting a appris
#
# - **Importance par impureté** : la somme des gains des coupures faites sur une variable.
# - **Dépendance partielle** : la prédiction moyenne, quand on impose à tous les jours la même valeur de cette variable.

# %% [markdown]
# Les gains sont pondérés par l'effectif du nœud, et leur total est ramené à 1. Après `fit`, ces importances se lisent dans `mart.feature_importances_`. Un point de la dépendance partielle se calcule par `mart.predict(weather.assign(temp_sandburg=70)).mean()`.

# %% tags=["fragment", "output-only", "folded"]
mart.fit(weather, pollution)
figure, axes = vt.figure(1, 3, size=(10.5, 3.2))
bagged = np.mean([tree.feature_importances_ for tree in bag.fit(weather, pollution).estimators_], 0)
shares = pd.DataFrame({"Bagging": bagged, "Boosting": mart.feature_importances_}, weather.columns)
shares.sort_values("Boosting").plot.barh(ax=axes[0], width=0.8, color=[BLUE, ORANGE])
axes[0].set_xlabel("Importance par impureté")
for panel, name in zip(axes[1:], ["temp_sandburg", "pressure_gradient"], strict=True):
    values = np.linspace(*weather[name].quantile([0.02, 0.98]), 40)
    panel.plot(values, [mart.predict(weather.assign(**{name: v})).mean() for v in values], ORANGE)
    panel.set(xlabel=name, ylabel="Ozone prédit moyen", ylim=(7, 19))
figure

# %% [markdown]
# Les deux températures dominent, pour le boosting comme pour le bagging. D'après le boosting, l'effet de `temp_sandburg` est faible par temps frais, puis très fort au-delà de 60 °F. Celui de `pressure_gradient` monte, puis redescend : une droite le résume mal. D'ailleurs, la sélection linéaire ne retient pas cette variable :

# %%
print(", ".join(linear.fit(weather, pollution)[0].get_feature_names_out()))

# %% [markdown] tags=["slide"]
# ### AdaBoost, l'ancêtre
#
# > **Algorithme**, pour deux classes. Les lignes ont d'abord le même poids. À chaque tour :
# >
# > 1. ajuster une souche (un arbre à une question) aux lignes pondérées, et noter $\varepsilon$ son taux d'erreur pondéré ;
# > 2. multiplier par $(1-\varepsilon)/\varepsilon$ le poids des lignes mal classées.
# >
# > Les souches votent, chacune avec $\ln\frac{1-\varepsilon}{\varepsilon}$ voix.

# %% [markdown]
# Si une souche se trompe sur un cinquième du poids, ses échecs pèsent ensuite quatre fois plus, soit autant que ses réussites : la suivante doit trouver autre chose. On peut montrer que c'est un boosting pour la perte $e^{-yF}$, avec $y = \pm 1$. Appelons « pic » un jour où l'ozone dépasse 15, et cherchons à le prévoir, sur les mêmes blocs.

# %%
peak = (pollution > 15).astype(int)
adaboost = ensemble.AdaBoostClassifier(n_estimators=50, random_state=0)
alarms = {
    "Une souche": DecisionTreeClassifier(max_depth=1, random_state=0),
    "AdaBoost": adaboost,
    "Logistique sélectionnée": make_pipeline(StandardScaler(), logistic),
}
print(f"Ne jamais annoncer de pic : {100 * peak.mean():.0f} % d'erreurs")
for name, model in alarms.items():
    print(f"{name} : {100 - 100 * cross_val_score(model, weather, peak, cv=by_month).mean():.0f} %")

# %% [markdown] tags=["slide"]
# ### AdaBoost insiste sur les jours difficiles

# %% tags=["fragment", "output-only", "folded"]
adaboost.fit(weather, peak)
missed = np.array([stump.predict(weather.to_numpy()) != peak for stump in adaboost.estimators_])
figure, axes = vt.figure(
    1,
    3,
    size=(10.5, 3.3),
    notes="Un disque par jour, d'aire proportionnelle à son poids. En orange, les pics.",
)
for panel, rounds in zip(axes[:2], (0, 50), strict=True):
    weight = np.exp(adaboost.estimator_weights_[:rounds] @ missed[:rounds])
    colours = np.where(peak, ORANGE, BLUE)
    panel.scatter(
        "temp_sandburg",
        "humidity",
        12 * weight / weight.mean(),
        colours,
        data=weather,
        alpha=0.6,
        linewidths=0,
    )
    panel.set(
        title=f"Après {rounds} tours" if rounds else "Au départ",
        xlabel="temp_sandburg",
        ylabel="humidity",
    )
pd.Series(adaboost.feature_importances_, weather.columns).sort_values().plot.barh(
    ax=axes[2], color=BLUE
)
axes[2].set_xlabel("Part des voix")
figure

# %% [markdown]
# Les jours froids, faciles à classer, ne pèsent presque plus rien : le poids se concentre là où les deux couleurs se mêlent. C'est aussi la faiblesse d'AdaBoost, qui s'acharnerait sur une ligne mal étiquetée. Les deux températures et l'humidité réunissent l'essentiel des voix. Ici, cinquante souches (16 % d'erreurs) ne font guère mieux qu'une seule, et la logistique sélectionnée gagne (13 %).

# %% [markdown] tags=["slide"]
# ## 6. L'empilement
#
# Rien n'oblige à ne combiner que des arbres.
#
# > **Algorithme** (*stacking*).
# >
# > 1. Prédire chaque ligne par chaque modèle, **en validation croisée**.
# > 2. Régresser $y$ sur ces prédictions, avec des poids positifs.
# > 3. Réajuster les modèles sur toutes les lignes, et les combiner avec ces poids.

# %% [markdown] tags=["slide"]
# ### Pourquoi la validation croisée ?

# %% [markdown]
# Faisons l'étape 2 des deux façons, avec un grand arbre parmi les candidats. `cross_val_predict` renvoie, pour chaque ligne, la prédiction faite sans son bloc.

# %%
members = {"Linéaire": linear, "Arbre": DecisionTreeRegressor(random_state=0), "Boosting": mart}
seen, unseen = pd.DataFrame(), pd.DataFrame()
for name, model in members.items():
    seen[name] = model.fit(weather, pollution).predict(weather)
    unseen[name] = cross_val_predict(model, weather, pollution, cv=by_month)

# %% tags=["fragment", "output-only", "folded"]
weights = pd.DataFrame(index=list(members))
for label, table in {"Valeurs ajustées": seen, "Validation croisée": unseen}.items():
    weights[label] = LinearRegression(positive=True).fit(table, pollution).coef_
figure, axes = vt.figure(size=(6.4, 2.8))
weights.T.plot.bar(
    ax=axes, rot=0, color=[BLUE, ORANGE, GREEN], ylim=(0, 1.1), ylabel="Poids dans l'empilement"
)
for bars in axes.containers:
    axes.bar_label(bars, fmt="%.2f")
axes.legend(loc="upper center")
figure

# %% [markdown]
# Sur les valeurs ajustées, tout le poids va à l'arbre, qui récite les réponses. En validation croisée, il va surtout au boosting. `StackingRegressor` enchaîne les trois étapes, ce qui permet de valider l'empilement à son tour.

# %%
stack = ensemble.StackingRegressor(list(members.items()), LinearRegression(positive=True), cv=3)
errors["Empilement"] = fold_errors(stack)

# %% [markdown] tags=["slide"]
# ### Le bilan sur `ozone`

# %% tags=["fragment", "output-only"]
summary = pd.DataFrame(errors, index=[f"Bloc {k}" for k in range(1, 5)]).T
summary.assign(EQM=summary.mean(axis=1)).round(1)

# %% [markdown]
# Le boosting (17,7) bat le modèle linéaire sélectionné (21,7), dans trois blocs sur quatre. L'empilement (17,9) ne fait pas mieux que son meilleur membre : son mérite est de l'égaler sans qu'on ait eu à le désigner. Il ne sélectionne pas de variables, mais des modèles : celles qui comptent sont celles de ses membres les plus lourds. Notez enfin que l'erreur varie beaucoup d'un bloc à l'autre : quelques dixièmes d'écart ne prouvent rien.

# %% [markdown] tags=["slide"]
# ## 7. La forêt aléatoire
#
# Une **forêt aléatoire** est un bagging où chaque nœud ne choisit sa coupure que parmi **quelques variables tirées au hasard** : souvent $\sqrt p$ en classification.
#
# Les arbres se ressemblent moins : $\rho$ baisse, et le plancher $\rho\sigma^2$ avec lui.

# %% [markdown]
# C'est le classifieur qui, à la leçon 12, distinguait les vraies lignes des lignes mélangées. Un ensemble peut donc servir même sans réponse : la leçon 15 en tirera un détecteur d'observations atypiques.

# %% [markdown] tags=["slide"]
# ### Reconnaître une voyelle
#
# Dans les données réelles `vowel`, 15 locuteurs prononcent six fois 11 voyelles de l'anglais, dans des mots comme *hid* ou *had*. Il faut reconnaître la voyelle à partir de neuf mesures du son, `V2` à `V10`.
#
# Avec plusieurs classes, l'impureté de Gini s'écrit $1 - \sum_c \hat p_c^2$.

# %%
vowel = vt.load_data("vowel")
sounds, spoken = vowel.drop(columns=["speaker", "vowel"]), vowel["vowel"]

# %% [markdown] tags=["slide"]
# ### L'erreur hors sac
#
# Une ligne échappe à un échantillon bootstrap avec la probabilité $(1 - 1/n)^n \approx e^{-1}$, soit 37 %. On la fait prédire par les seuls arbres qui ne l'ont pas vue : c'est l'erreur **hors sac** (*out-of-bag*).

# %% tags=["fragment", "output-only"]
forest = ensemble.RandomForestClassifier(n_estimators=60, oob_score=True, random_state=0)
print(f"Erreur hors sac : {1 - forest.fit(sounds, spoken).oob_score_:.2f}")

# %% [markdown]
# Cinq erreurs sur cent, et sans validation croisée ! (Nous limitons la forêt à 60 arbres pour aller vite ; on en prend d'ordinaire quelques centaines.) Vérifions avec deux découpages en cinq blocs : l'un au hasard, l'autre **par locuteur**. Avant de lire le tableau, pariez : donneront-ils la même erreur ?
#
# Deux modèles linéaires servent de repères : la régression logistique multinomiale, qui étend la logistique à plusieurs classes, et onze régressions « cette voyelle contre les autres » (`OneVsRestClassifier`), chacune avec sa sélection par l'AIC ; la plus forte probabilité l'emporte.

# %%
by_speaker = PredefinedSplit(vowel["speaker"] % 5)
splits = {"Au hasard": KFold(5, shuffle=True, random_state=0), "Par locuteur": by_speaker}


def error_rates(model):
    return {
        name: 1 - cross_val_score(model, sounds, spoken, cv=cv).mean()
        for name, cv in splits.items()
    }


one_vowel = make_pipeline(vt.StepwiseSelector(family="binomial"), LogisticRegression())
rates = {
    "Logistiques sélectionnées": error_rates(OneVsRestClassifier(one_vowel)),
    "Multinomiale": error_rates(make_pipeline(StandardScaler(), LogisticRegression())),
}

# %% [markdown]
# Pour la forêt, nous gardons les prédictions elles-mêmes dans `heard` : elles serviront à examiner ses erreurs.

# %%
forest.set_params(oob_score=False)
rates["Un grand arbre"] = error_rates(DecisionTreeClassifier(random_state=0))
heard = {name: cross_val_predict(forest, sounds, spoken, cv=cv) for name, cv in splits.items()}
rates["Forêt"] = {name: (guesses != spoken).mean() for name, guesses in heard.items()}

# %% [markdown] tags=["slide"]
# ### Le taux d'erreur : au hasard, ou par locuteur ?

# %% tags=["fragment", "output-only"]
pd.DataFrame(rates).T.round(2)

# %% [markdown] tags=["fragment"]
# Au hasard, comme hors sac, la forêt a **déjà entendu cette voix dire cette voyelle**.

# %% [markdown]
# L'erreur de la forêt passe de 0,06 à 0,47. Le premier nombre vaut pour une voix connue, le second pour une voix nouvelle. La forêt gagne dans les deux cas, mais son avance fond, et l'arbre seul perd toute la sienne. **L'erreur hors sac suppose des lignes indépendantes** ; sinon, découpez par groupe.
#
# > **Si vous avez le polycopié.** Le chapitre de V. Zoonekynd découpe `Vowel` au hasard, et garde le numéro du locuteur, `V1`, parmi les variables. Ses scores ne valent donc que pour des voix déjà entendues.
#
# ### Exercice 14.7 · Deux variables suffisent-elles ?
#
# Estimez le taux d'erreur, sur une voix nouvelle, de `DecisionTreeClassifier(max_depth=6, random_state=0)` limité à `V2` et `V5`. Mettez de côté **un locuteur à la fois**, comme les villages de la section 2.

# %%
# <solution>
two_variables = DecisionTreeClassifier(max_depth=6, random_state=0)
accuracy = cross_val_score(
    two_variables, sounds[["V2", "V5"]], spoken, cv=LeaveOneGroupOut(), groups=vowel["speaker"]
)
error_rate = 1 - accuracy.mean()
# </solution>
vt.exercise("14.7").check(error_rate)

# %% [markdown] tags=["solution"]
# Cet arbre se trompe deux fois sur trois. C'est mieux que le hasard, qui se tromperait dix fois sur onze, mais deux variables ne suffisent pas : donnez les neuf au même arbre, et son erreur baisse.

# %% [markdown] tags=["slide"]
# ### La carte des confusions
#
# Soit $C_{ab}$ le nombre de voyelles $a$ prises pour $b$. Deux voyelles souvent confondues sont proches :
#
# $$d_{ab} = \ln\frac{C_{aa} + C_{bb} + 1}{C_{ab} + C_{ba} + 1}.$$
#
# Le **positionnement multidimensionnel** (MDS) place des points dans le plan en respectant au mieux ces écarts.

# %% [markdown]
# C'est une dissimilarité parmi d'autres possibles ; les 1 évitent de diviser par zéro. Le MDS classique est une ACP qui part des distances : on centre la matrice des $-d_{ab}^2/2$ en lignes et en colonnes, et l'on garde ses deux premiers vecteurs propres, multipliés par la racine de leur valeur propre. Dans le code, `pd.crosstab` est le `table` de R, et `right[:, None] + right` le tableau de toutes les sommes $C_{aa} + C_{bb}$.

# %%
confusion = pd.crosstab(spoken, heard["Par locuteur"])
mixed = confusion.to_numpy() + confusion.to_numpy().T
right = np.diag(confusion)
distance = np.log((right[:, None] + right + 1) / (mixed + 1))

centring = np.eye(11) - 1 / 11
values, vectors = np.linalg.eigh(centring @ (-(distance**2) / 2) @ centring)  # ordre croissant
positions = vectors[:, [-1, -2]] * np.sqrt(values[[-1, -2]])

# %% tags=["slide", "output-only", "folded"]
positions *= np.sign(positions[0])  # le signe d'un vecteur propre est arbitraire
figure, (matrix, chart) = vt.figure(1, 2, size=(9.5, 4.2))
matrix.imshow(confusion, cmap="Blues", vmax=120)
for a, b in np.argwhere(confusion.to_numpy() >= 5):
    matrix.text(b, a, confusion.iloc[a, b], ha="center", va="center", fontsize=9)
matrix.set_xticks(range(11), confusion.columns, rotation=90, family="monospace")
matrix.set_yticks(range(11), confusion.index, family="monospace")
matrix.set(xlabel="Prédite", ylabel="Prononcée", title="Confusions (écrites à partir de 5)")
for a, b in np.argwhere(np.triu(mixed, 1) >= 10):
    chart.plot(*positions[[a, b]].T, color=BLUE, alpha=0.4, linewidth=mixed[a, b] / 8)
for name, position in zip(confusion.index, positions, strict=True):
    chart.text(
        *position,
        name,
        ha="center",
        va="center",
        family="monospace",
        fontsize=12,
        bbox={"boxstyle": "round", "color": "white", "pad": 0.1},
    )
chart.set(title="Un trait : au moins 10 confusions", aspect="equal")
chart.set_axis_off()
figure

# %% [markdown]
# Les erreurs ne se font pas au hasard : la forêt hésite entre `hid` et `hId`, puis entre `hId` et `hEd`, et de proche en proche les voyelles forment un anneau. Seules les proximités se lisent sur cette carte ; ses axes et son orientation ne signifient rien.

# %% [markdown] tags=["slide"]
# ## 8. Quelles variables comptent pour une forêt ?
#
# | Mesure | Question posée |
# |:--|:--|
# | **Impureté** | Combien ses coupures ont-elles gagné, à l'apprentissage ? |
# | **Permutation** | De combien l'erreur de test monte-t-elle si l'on mélange sa colonne ? |
# | **Retrait** | De combien monte-t-elle si l'on **réajuste** sans elle ? |

# %% [markdown]
# Mélanger une colonne détruit son lien avec la réponse, sans changer sa distribution ni le modèle. Éprouvons les trois mesures là où nous connaissons la vérité.

# %% [markdown] tags=["slide"]
# ### Les trois mesures, sur des données simulées
#
# `x1` et `x2` ont le même effet, `binary` un effet plus faible. `twin`, une doublure de `x1`, et `noise` n'en ont aucun.

# %% [markdown]
# `max_features` est le nombre de variables tirées à chaque nœud.

# %%
rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(2400, 4)), columns=["x1", "twin", "x2", "noise"])
X["twin"] = X["x1"] + 0.1 * X["twin"]
X["binary"] = rng.integers(0, 2, size=2400)
y = X["x1"] + X["x2"] + 0.8 * X["binary"] + rng.normal(size=2400)


def fit_without(columns):
    kept = X.drop(columns=columns)  # 400 lignes pour apprendre, 2 000 pour tester
    model = ensemble.RandomForestRegressor(n_estimators=50, max_features=2, random_state=0)
    model.fit(kept[:400], y[:400])
    return model, mean_squared_error(y[400:], model.predict(kept[400:]))


whole, base_error = fit_without([])
print(f"EQM de test, toutes variables présentes : {base_error:.2f}")

# %% [markdown]
# L'impureté se lit dans la forêt, `permutation_importance` mélange chaque colonne à son tour, et le retrait demande une nouvelle forêt par variable.

# %%
shuffles = permutation_importance(
    whole, X[400:], y[400:], scoring="neg_mean_squared_error", n_repeats=3, random_state=0
)
importance = pd.DataFrame({"Impureté": whole.feature_importances_}, index=X.columns)
importance["Permutation"] = shuffles.importances_mean
importance["Retrait"] = [fit_without([name])[1] - base_error for name in X.columns]
print(f"Retrait de x1 et de twin à la fois : {fit_without(['x1', 'twin'])[1] - base_error:.2f}")
importance.round(2)

# %% tags=["fragment", "output-only", "folded"]
figure, axes = vt.figure(
    1,
    3,
    size=(9.5, 3),
    sharey=True,
    notes="Données simulées. En bleu, les variables qui ont un effet ; en orange, les autres.",
)
units = ["Part des gains", "Hausse de l'EQM", "Hausse de l'EQM"]
for panel, name, unit in zip(axes, importance, units, strict=True):
    panel.barh(importance.index, importance[name], color=[BLUE, ORANGE, BLUE, ORANGE, BLUE])
    panel.set(title=name, xlabel=unit)
axes[0].invert_yaxis()
figure

# %% [markdown] tags=["slide"]
# ### Trois pièges, sur ces données simulées
#
# - **L'impureté** flatte les variables qui offrent beaucoup de seuils : `noise` passe devant `binary`.
# - **La permutation** partage le mérite entre variables corrélées : `x1` paraît bien plus faible que `x2`, et même que `twin`.
# - **Le retrait** juge inutile toute variable qui a une doublure.

# %% [markdown]
# Retirer `x1` seule ne coûte que 0,03, et retirer `twin` ne coûte rien ; retirer les deux coûte 1,18, presque autant que `x2` (1,23). C'est le piège des tests de Student sous colinéarité (leçon 2). La permutation a un autre défaut : en mélangeant `x1` sans `twin`, elle interroge la forêt sur des couples de valeurs qui n'existent pas. La parade est de traiter les variables corrélées **en groupe**.
#
# ### Exercice 14.8 · L'importance d'un groupe
#
# Écrivez `group_importance(model, X, y, columns, order)`. Elle renvoie la hausse de l'EQM du modèle, déjà ajusté, quand les colonnes `columns` du DataFrame `X` sont permutées **ensemble** : leur ligne `i` reçoit les valeurs de la ligne `order[i]`, les lignes étant comptées par leur position. Ne modifiez pas `X`. Essayez-la ensuite sur `whole` et `["x1", "twin"]`, avec `X[400:]`, `y[400:]` et `rng.permutation(2000)`.


# %%
def group_importance(model, X, y, columns, order):
    # <solution>
    shuffled = X.copy()
    shuffled[columns] = X[columns].to_numpy()[order]
    return mean_squared_error(y, model.predict(shuffled)) - mean_squared_error(y, model.predict(X))
    # </solution>


vt.exercise("14.8").check(group_importance)

# %% [markdown] tags=["solution"]
# Sans `to_numpy()`, pandas remettrait chaque valeur en face de son index, et rien ne serait permuté. Ensemble, `x1` et `twin` retrouvent une importance comparable à celle de `x2`, et bien supérieure à la somme de leurs importances séparées.

# %% [markdown] tags=["slide"]
# ### Et pour les voyelles ?
#
# Apprenons sur dix locuteurs, et permutons chez les cinq autres.

# %% tags=["fragment", "output-only"]
new = vowel["speaker"] >= 10
forest.fit(sounds[~new], spoken[~new])
shuffles = permutation_importance(forest, sounds[new], spoken[new], n_repeats=5, random_state=0)
measures = {"Impureté": forest.feature_importances_, "Permutation": shuffles.importances_mean}
pd.DataFrame(measures, index=sounds.columns).T.map("{:.2f}".format)

# %% [markdown]
# Ici, la permutation mesure la baisse de la part de bonnes réponses. `V2` domine, suivie de `V5`, pour les deux mesures. Mais l'impureté accorde au moins 0,08 à toutes les variables, alors que mélanger `V10` ne coûte presque rien (0,01) sur des voix nouvelles.

# %% [markdown] tags=["fragment"]
# **Une importance est un classement, pas une sélection ni un test.**

# %% [markdown]
# Si vous gardez les premières variables de la liste, refaites ce choix dans chaque bloc de validation, comme toute sélection (leçon 11).

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Un **arbre** sélectionne et se lit, mais il est instable : élaguez-le.
# - **PRIM** décrit un groupe, à vérifier sur d'autres lignes.
# - **Bagging** et **forêt** réduisent la variance ; le **boosting** réduit le biais, et peut surajuster.
# - L'erreur **hors sac** est trop belle si les lignes vont par groupes.
# - Une **importance** décrit le modèle, pas une cause.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# library(rpart)
# library(randomForest)   # à installer, comme gbm
# library(gbm)
# set.seed(1)
# kyphosis <- read.csv("datasets/kyphosis.csv", stringsAsFactors = TRUE)
# anopheles <- read.csv("datasets/anopheles.csv", stringsAsFactors = TRUE)  # données simulées
# ozone <- read.csv("datasets/ozone.csv", stringsAsFactors = TRUE)
# vowel <- read.csv("datasets/vowel.csv", stringsAsFactors = TRUE)
#
# arbre <- rpart(Kyphosis ~ ., data = kyphosis, cp = 0)
# printcp(arbre)                       # xerror : l'erreur en validation croisée
# prune(arbre, cp = 0.05)
# rpart(anopheles ~ . - village - house - mission, data = anopheles, method = "poisson")
#
# jours <- na.omit(subset(ozone, select = -c(month, day, weekday, temp_el_monte)))
# randomForest(ozone ~ ., data = jours, mtry = 8)   # mtry = p : le bagging
# mart <- gbm(ozone ~ ., data = jours, distribution = "gaussian",
#             n.trees = 100, shrinkage = 0.05, interaction.depth = 2)
# summary(mart, plotit = FALSE)
#
# foret <- randomForest(vowel ~ ., data = subset(vowel, select = -speaker), importance = TRUE)
# importance(foret, type = 1)          # 1 : permutation ; 2 : impureté
# C <- foret$confusion[, 1:11]
# cmdscale(log((outer(diag(C), diag(C), "+") + 1) / (C + t(C) + 1)))
# ```
#
# Le `cp` de rpart joue le rôle de $\alpha$, mais il est relatif à l'erreur de la racine et, en classification, porte sur le taux d'erreur. `randomForest` calcule ses confusions et ses permutations hors sac, donc sur des voix connues. PRIM se trouve dans le paquet `prim`.
#
# **Pour aller plus loin :** T. Hastie, R. Tibshirani et J. Friedman, *The Elements of Statistical Learning*, 2ᵉ édition, chapitres 8 à 10 et 15.
#
# ## Quiz

# %%
vt.quiz("14")
