# %% [markdown] tags=["slide"]
# # Leçon 6 · La sélection pas à pas
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - dérouler une sélection ascendante, descendante ou dans les deux sens ;
# - lire la trace de `step` et justifier chaque mouvement ;
# - montrer qu'une recherche pas à pas peut manquer le meilleur modèle ;
# - programmer vous-même l'algorithme.

# %% [markdown]
# **Prérequis :** le test de Student (leçon 2), la recherche exhaustive (leçon 3), l'AIC et le BIC (leçon 5). **Durée :** 90 minutes.

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import chi2

import varsel_teach as vt
from varsel_teach.widgets.lattice import Lattice

immuno = vt.load_data("immuno")  # données reconstruites : voir la leçon 1
signals = ["IL12", "IL1", "IL6", "IL4", "IL5"]
n = len(immuno)

# %% [markdown] tags=["slide"]
# ## 1. Trop de modèles pour les essayer tous
#
# Avec $p$ variables, il y a $2^p$ modèles. **Peut-on en trouver un bon en n'en regardant que quelques-uns ?**

# %% [markdown]
# Avec nos cinq signaux, la recherche exhaustive compare 32 modèles. Mais un immunologiste peut en mesurer des dizaines. Comptons les modèles à ajuster, d'un côté pour tout essayer, de l'autre si l'on ajoute les variables une à une : $p$ essais pour la première, $p-1$ pour la deuxième, et ainsi de suite, soit au plus $1 + p(p+1)/2$ modèles avec celui de départ.

# %% tags=["fragment", "folded"]
# Le nombre de modèles à ajuster.
pd.DataFrame.from_dict(
    {f"p = {p}": (2**p, 1 + p * (p + 1) // 2) for p in (5, 10, 20, 40)},
    orient="index",
    columns=["Tous les modèles", "Une variable à la fois"],
)

# %% [markdown]
# Pour 40 variables, on passe de plus de mille milliards de modèles à 821. C'est l'idée de toute la leçon : avancer de proche en proche, comme un randonneur dans le brouillard qui descend toujours par la pente la plus forte. Il ira vite. Reste à savoir s'il arrive au fond de la vallée.

# %% [markdown] tags=["slide"]
# ### Trois façons d'avancer
#
# | Sélection | Départ | Mouvements permis |
# |:--|:--|:--|
# | **ascendante** (*forward*) | $M_1$, sans variable | ajouter une variable |
# | **descendante** (*backward*) | $M_{p+1}$, complet | retirer une variable |
# | **dans les deux sens** (*stepwise*) | n'importe quel modèle | ajouter ou retirer |
#
# Le critère se choisit **avant** de commencer : AIC ou BIC à minimiser, $R^2_{aj}$ à maximiser.

# %% [markdown] tags=["slide"]
# ## 2. La sélection ascendante
#
# > **Algorithme.** On note $S$ l'ensemble des variables retenues ; au départ, $S = \varnothing$.
# >
# > 1. Pour chaque $\ell \notin S$, calculer le critère du modèle
# > $$Y_i = \beta + \sum_{j \in S} \alpha_j x_{j,i} + \alpha_\ell x_{\ell,i} + E_i.$$
# > 2. Si aucun ne fait mieux que le modèle courant, s'arrêter.
# > 3. Sinon, ajouter à $S$ la meilleure variable et recommencer.

# %% [markdown]
# À l'étape $q$, il y a déjà $q-1$ variables dans $S$, donc $p-(q-1)$ candidats. Si toutes les variables finissent par entrer, on s'arrête sur le modèle complet. Tous les modèles gardent la constante $\beta$, et **tous les coefficients sont réestimés** à chaque essai.
#
# ### La première étape, à la main
#
# Il nous faut l'AIC sur l'échelle de la fonction `step` de R (leçon 5) : pour un modèle à $q$ variables,
#
# $$\mathrm{AIC} = n \ln\frac{SCR}{n} + 2\,(q+1).$$
#
# La fonction ci-dessous le calcule pour une liste de variables ; en remplaçant la pénalité `k=2` par $\ln n$, elle donnera le BIC. Elle suppose des variables numériques, sans valeur manquante.


# %% tags=["slide"]
def criterion(data, response, variables, k=2):
    formula = f"{response} ~ " + " + ".join(["1", *variables])
    rss = smf.ols(formula, data).fit().ssr
    return len(data) * np.log(rss / len(data)) + k * (len(variables) + 1)


null_aic = criterion(immuno, "IFNg", [])
print(f"AIC de M1 (données reconstruites) : {null_aic:.3f}")

# %% [markdown]
# C'est le score à battre. Première étape : les cinq régressions simples.

# %% tags=["slide"]
first_step = {name: criterion(immuno, "IFNg", [name]) for name in signals}
ranking = pd.Series(first_step).sort_values()
ranking.round(3).to_frame("AIC (données reconstruites)")

# %% [markdown]
# Quatre signaux font mieux que $M_1$ (73,895), mais on n'en prend qu'**un** : IL12, qui fait tomber l'AIC à 60,653. Pourquoi ne pas prendre les quatre d'un coup ? Parce que l'intérêt d'une variable dépend de celles qui sont déjà là (leçon 2). Il faut donc tout recalculer.
#
# ### Exercice 6.1 · La deuxième étape
#
# IL12 est dans le modèle. Calculez l'AIC des quatre modèles candidats de la deuxième étape. Donnez un dictionnaire, ou une Series, qui associe au nom de chaque signal ajouté, comme `"IL1"`, l'AIC du modèle obtenu.
#
# Faites-le **avant** de lire la suite : `vt.step` va imprimer ces quatre nombres, et vous saurez ainsi d'où ils viennent. L'exercice 6.9 vous demandera une autre étape, qu'aucune sortie ne montre.

# %%
# <solution>
second_step = {
    name: criterion(immuno, "IFNg", ["IL12", name]) for name in signals if name != "IL12"
}
# </solution>
vt.exercise("6.1").check(second_step)

# %% [markdown] tags=["solution"]
# Chaque candidat contient IL12 **et** un autre signal. Le meilleur est IL4 : l'AIC passe de 60,653 à 53,520.

# %% [markdown] tags=["slide"]
# ### Laisser faire `vt.step`
#
# La formule donne le **plus grand** modèle permis ; le point signifie « toutes les autres colonnes ».

# %% tags=["fragment"]
forward = vt.step("IFNg ~ .", immuno, direction="forward", criterion="AIC")
forward

# %% [markdown]
# Ce résumé donne un mouvement par ligne. Avec `print`, on obtient la **trace** : tous les candidats de chaque étape, comme dans R. Retrouvez-y `first_step` à l'étape 1, et vos nombres à l'étape 2.

# %%
print(forward)

# %% [markdown] tags=["slide"]
# ### Lire une trace
#
# - Une ligne par candidat, **du meilleur au moins bon**.
# - `+ IL4` : le modèle courant avec IL4 en plus.
# - `<aucun>` : on ne change rien. C'est le score à battre.
# - *Somme des carrés* : de combien la SCR varie ; *ddl* : de combien de coefficients.
#
# **On joue la première ligne. Quand c'est `<aucun>`, on s'arrête.**

# %% [markdown]
# Suivez IL5 d'un tableau à l'autre. Seul, c'est le plus mauvais candidat : il ferait monter l'AIC à 74,437. Il entre pourtant à la quatrième étape, de justesse (de 46,346 à 46,121). IL1 fait le chemin inverse : utile tant qu'IL6 manque, il ne l'est plus ensuite, car ces deux signaux corrélés disent en partie la même chose. À la cinquième étape, il ferait remonter l'AIC à 47,727, et la recherche s'arrête sur
#
# $$\mathrm{IFNg}_i = \beta + \alpha_1\,\mathrm{IL12}_i + \alpha_2\,\mathrm{IL4}_i + \alpha_3\,\mathrm{IL6}_i + \alpha_4\,\mathrm{IL5}_i + E_i.$$
#
# > **Si vous avez le polycopié.** R arrondit deux fois certains nombres : il imprime 146.74 pour une SCR affichée ici 146.73.
#
# ### Prédisez, puis essayez
#
# Le widget rejoue la recherche. Les cercles gris sont les candidats de l'étape ; le trait pointillé horizontal est le score à battre.

# %% [markdown] tags=["slide"]
# 1. La variable classée deuxième à une étape est-elle toujours celle qui entre à la suivante ? Vérifiez avec **Suivant**.
# 2. Le BIC fait payer chaque coefficient plus cher. Les variables entreront-elles dans un autre ordre ? La recherche s'arrêtera-t-elle plus tôt ? Changez le critère pour vérifier.
# 3. Avec le $R^2$ ajusté, la courbe va-t-elle monter ou descendre ?

# %% tags=["slide", "output-only"]
vt.explore(forward)

# %% [markdown]
# La deuxième du tableau n'est pas toujours la suivante : à l'étape 3, IL1 devance IL5, et c'est pourtant IL5 qui entre ensuite. Avec le $R^2$ ajusté, la courbe monte, puisqu'on le maximise.
#
# ### Le modèle retenu
#
# Le résultat contient les variables retenues (`forward.terms`), les mouvements (`forward.moves`), le critère final (`forward.value`) et le modèle ajusté :

# %% tags=["slide"]
forward.model

# %% [markdown]
# IL5 est retenu alors que sa p-valeur vaut 0,147. Ce n'est pas une erreur : l'AIC est moins exigeant qu'un test à 5 %. Nous y reviendrons à la section 6.
#
# ### Changer de critère
#
# Avec le BIC, l'ordre d'entrée ne change pas : à une étape donnée, tous les candidats ont le même nombre de coefficients, donc la même pénalité, et seule la SCR les départage. Le critère ne décide que du **moment où l'on s'arrête**.

# %% tags=["slide"]
forward_bic = vt.step("IFNg ~ .", immuno, direction="forward", criterion="BIC")
forward_bic

# %% [markdown]
# Le BIC s'arrête une étape plus tôt, à 56,766, sans IL5.
#
# ### Exercice 6.2 · Trouvez l'erreur
#
# Un camarade veut retrouver le BIC du modèle `IFNg ~ IL12 + IL4`, sur l'échelle de `step`. Son calcul ne redonne pas le nombre du tableau ci-dessus :
#
# ```python
# rss = smf.ols("IFNg ~ IL12 + IL4", immuno).fit().ssr
# bic = n * np.log(rss / n) + np.log10(n) * 2
# ```
#
# Il contient **deux** erreurs. Corrigez-les, puis appliquez le calcul corrigé au modèle `IFNg ~ IL1 + IL5`.

# %%
# <solution>
rss = smf.ols("IFNg ~ IL1 + IL5", immuno).fit().ssr
bic = n * np.log(rss / n) + np.log(n) * 3
# </solution>
vt.exercise("6.2").check(bic)

# %% [markdown] tags=["solution"]
# La pénalité utilise le logarithme népérien, `np.log`. Et un modèle à deux variables a trois coefficients, car la constante compte.

# %% [markdown] tags=["slide"]
# ## 3. La sélection descendante
#
# > **Algorithme.** Au départ, $S = \{1, \dots, p\}$.
# >
# > 1. Pour chaque $\ell \in S$, calculer le critère du modèle
# > $$Y_i = \beta + \sum_{j \in S,\ j \neq \ell} \alpha_j x_{j,i} + E_i.$$
# > 2. Si aucun ne fait mieux que le modèle courant, s'arrêter.
# > 3. Sinon, faire le meilleur retrait et recommencer.

# %% [markdown]
# La première étape compare donc $p$ modèles à $p-1$ variables, la deuxième $p-1$ modèles à $p-2$ variables, etc. Retirer une variable fait toujours monter la SCR : on ne le fait que si l'économie de pénalité l'emporte. Il faut aussi pouvoir ajuster le modèle complet, donc avoir $n > p + 1$.

# %%
backward_bic = vt.step("IFNg ~ .", immuno, direction="backward", criterion="BIC")
print(backward_bic)

# %% [markdown]
# Attention au sens de lecture : la ligne `- IL1` donne le BIC du modèle **sans** IL1. Les variables les plus précieuses sont donc en bas du tableau. Trois retraits amélioreraient le BIC de départ (63,358) ; on ne fait que le meilleur, celui d'IL1 (59,146). Regardez alors IL6 : il était au-dessus de la ligne `<aucun>`, il passe en dessous. Sans IL1, il est devenu nécessaire. IL5 sort ensuite, et l'on s'arrête à 56,766.
#
# Voici la même recherche dans le widget. Avec l'AIC, moins sévère, combien de variables sortiront ? Pariez, puis changez le critère.

# %% tags=["slide", "output-only"]
vt.explore(backward_bic)

# %% [markdown]
# Avec l'AIC, seul IL1 sort :

# %% tags=["slide"]
vt.step("IFNg ~ .", immuno, direction="backward", criterion="AIC")

# %% [markdown]
# ### Exercice 6.3 · Lire une étape
#
# Changeons de données. `swiss` décrit la fécondité de 47 provinces suisses vers 1888. Voici la première étape d'une sélection descendante par l'AIC, telle que la donne `vt.drop1` : les lignes ne sont **pas triées**.

# %%
swiss = vt.load_data("swiss")
vt.drop1(vt.lm("Fertility ~ .", swiss))

# %% [markdown]
# Quelle variable l'algorithme retire-t-il ? Donnez son nom entre guillemets, sans le signe moins, ou `"aucune"` s'il s'arrête.

# %%
# <solution>
removed = "Examination"
# </solution>
vt.exercise("6.3").check(removed)

# %% [markdown] tags=["solution"]
# On cherche le plus petit AIC, ligne `<aucun>` comprise. Sans `Examination`, il passe de 190,691 à 189,861. Tous les autres retraits le font monter.

# %% [markdown] tags=["slide"]
# ## 4. Dans les deux sens
#
# > **Algorithme.** On part d'un ensemble $S$ quelconque.
# >
# > 1. Calculer le critère de $p$ modèles : $S$ plus $\ell$ pour chaque $\ell \notin S$, et $S$ moins $\ell$ pour chaque $\ell \in S$.
# > 2. Si aucun ne fait mieux que le modèle courant, s'arrêter.
# > 3. Sinon, jouer le meilleur mouvement et recommencer.

# %% [markdown] tags=["fragment"]
# Le critère s'améliore strictement à chaque mouvement : on ne repasse jamais par le même modèle, et l'algorithme **se termine toujours**.

# %% [markdown]
# Cette fois, chaque décision peut être remise en cause. Partons de $M_1$ (`start="null"`) avec l'AIC : les tableaux mêlent maintenant des lignes `+` et des lignes `-`.

# %%
both = vt.step("IFNg ~ .", immuno, direction="both", criterion="AIC", start="null")
print(both)

# %% [markdown]
# Aucun retrait n'arrive jamais en tête : le chemin est celui de la sélection ascendante. Partons maintenant du modèle complet.

# %%
print(vt.step("IFNg ~ .", immuno, direction="both", criterion="AIC", start="full"))

# %% [markdown]
# À la deuxième étape, l'algorithme envisage de reprendre IL1, et y renonce. Voici enfin les deux mêmes recherches avec le BIC. Inutile de tout lire : cherchez le tableau sur lequel chacune s'arrête. Qu'ont-ils en commun ?

# %%
for start in ("null", "full"):
    print(vt.step("IFNg ~ .", immuno, direction="both", criterion="BIC", start=start), end="\n\n")

# %% [markdown]
# C'est le même tableau : parties de deux extrémités opposées, elles arrivent au même modèle, et ses cinq voisins font tous moins bien que lui.
#
# ### Huit recherches, deux modèles
#
# Quatre façons de chercher, deux critères : rassemblons les résultats.

# %% tags=["slide", "folded"]
# Les huit appels à vt.step.
searches = {
    "ascendante": ("forward", "null"),
    "descendante": ("backward", "full"),
    "deux sens, de M1": ("both", "null"),
    "deux sens, du complet": ("both", "full"),
}
results = pd.DataFrame(index=list(searches), columns=["AIC", "BIC"])
for label, (direction, start) in searches.items():
    for name in results.columns:
        path = vt.step("IFNg ~ .", immuno, direction=direction, criterion=name, start=start)
        results.loc[label, name] = ", ".join(sorted(path.terms))
results.rename_axis(columns="immuno (reconstruit)")

# %% [markdown] tags=["fragment"]
# Sur ces données, le résultat dépend du **critère**, pas du chemin. Ce n'est pas une règle générale.

# %% [markdown]
# Ce sont aussi les deux modèles que désignait la recherche exhaustive. La leçon 7 les départagera.
#
# ### Exercice 6.4 · Une sélection complète
#
# `prostate` relie un marqueur sanguin, `lpsa`, à huit mesures cliniques chez 97 patients. Avec `vt.step`, faites une sélection dans les deux sens par le **BIC**, à partir du modèle complet. Quelles variables sont retenues ? La colonne `train` n'est pas une mesure : écartez-la en écrivant `. - train` dans la formule.

# %%
prostate = vt.load_data("prostate")
# <solution>
path = vt.step("lpsa ~ . - train", prostate, direction="both", criterion="BIC", start="full")
selected = path.terms
# </solution>
vt.exercise("6.4").check(selected)

# %% [markdown] tags=["solution"]
# Il reste le volume de la tumeur (`lcavol`), le poids de la prostate (`lweight`) et l'envahissement des vésicules (`svi`). L'AIC garderait aussi `age` et `lbph`.

# %% [markdown] tags=["slide"]
# ## 5. Quand le chemin compte
#
# Données réelles `cement` : la chaleur `y` dégagée par 13 ciments, selon les proportions `x1` à `x4` de leurs constituants.

# %% tags=["fragment"]
cement = vt.load_data("cement")
cement.corr().round(3)

# %% [markdown]
# `x2` et `x4` sont presque opposées (corrélation de −0,973), et `x1` et `x3` très liées (−0,824). Chaque variable a donc une doublure.
#
# ### À vous de jouer
#
# Cette fois, c'est vous qui choisissez les mouvements, avec le BIC. Aidez-vous des corrélations : quelle variable prendre en premier ? Laquelle la complète, au lieu de la répéter ? Et quand vous en aurez trois, n'y en a-t-il pas une de trop ? **Annuler** reprend votre dernier coup.

# %%
cement_both = vt.step("y ~ .", cement, direction="both", criterion="BIC")
vt.explore(cement_both, play=True)

# %% [markdown] tags=["slide"]
# ### Une variable peut entrer, puis sortir

# %% tags=["fragment", "output-only"]
cement_both.plot()

# %% [markdown]
# `x4`, la plus corrélée à `y` (−0,821, contre 0,816 pour `x2`), entre la première. Mais une fois `x1` et `x2` présentes, elle n'apporte presque plus rien, et elle sort. Les cercles de droite sont les derniers candidats examinés : aucun ne fait mieux. La sélection ascendante, qui ne revient jamais sur une décision, ne peut pas corriger ce premier choix.
#
# ### Prédisez, puis essayez
#
# Le **treillis** ci-dessous montre les 16 modèles avec leur critère, rangés par taille. Un trait relie deux modèles qui ne diffèrent que d'une variable : une recherche pas à pas ne peut suivre que ces traits.

# %% [markdown] tags=["slide"]
# 1. La sélection ascendante a-t-elle seulement *examiné* le meilleur modèle ?
# 2. La sélection descendante l'atteindra-t-elle ? Par quel chemin ?
# 3. Avec l'AIC, l'optimum est-il le même ?

# %% tags=["slide", "output-only"]
Lattice(vt.step("y ~ .", cement, direction="forward", criterion="BIC"))

# %% [markdown]
# La sélection ascendante s'arrête à 27,234 sans avoir jamais vu `x1 + x2` (27,115). La descendante l'atteint, en retirant `x3` puis `x4`. Avec l'AIC, l'optimum devient `x1 + x2 + x4`, et l'ascendante le trouve.
#
# ### Une recherche qui ne démarre pas
#
# Avec le BIC, l'écart était minime, et chercher dans les deux sens suffisait à le combler. Mais il peut être énorme. Simulons deux mesures presque égales, `before` et `after`, et une réponse qui ne dépend que de leur **différence**. La ligne `attrs` attache au tableau l'étiquette que les résultats affichent.

# %% tags=["slide"]
generator = np.random.default_rng(1)
level, change, noise = generator.normal(size=(3, 100))  # trois séries
trap = pd.DataFrame({"before": 20 * level, "after": 20 * level + change})
trap["y"] = change + noise / 2
trap.attrs["label"] = "Données simulées."

vt.step("y ~ .", trap, direction="both", criterion="BIC")

# %% [markdown]
# La recherche ne démarre même pas : prise seule, aucune des deux variables n'explique quoi que ce soit.
#
# ### Exercice 6.5 · Ce que l'on a manqué
#
# Sur les données simulées `trap`, de combien le BIC du meilleur des quatre modèles possibles est-il inférieur à celui du modèle retenu ci-dessus ? Donnez un nombre positif.

# %%
# <solution>
models = [[], ["before"], ["after"], ["before", "after"]]
values = [criterion(trap, "y", variables, k=np.log(100)) for variables in models]
gap = values[0] - min(values)
# </solution>
vt.exercise("6.5").check(gap)

# %% [markdown] tags=["solution"]
# Le modèle complet est de très loin le meilleur, mais il est à **deux** mouvements du départ, et le premier dégrade le BIC. La sélection descendante, elle, l'aurait gardé.

# %% [markdown] tags=["slide"]
# ### Un optimum local
#
# > Une recherche pas à pas s'arrête sur un modèle **qu'aucun mouvement permis n'améliore**. Ce n'est pas forcément le meilleur des $2^p$, et il dépend du départ.
#
# En pratique : partez des deux extrémités, comparez, et préférez la recherche exhaustive quand $p$ le permet.

# %% [markdown]
# Le piège vient des corrélations. Si les variables sont orthogonales (non corrélées deux à deux), chacune fait baisser la SCR d'une quantité fixe, quelles que soient les autres : la sélection ascendante passe alors par le meilleur modèle de chaque taille qu'elle atteint. Son seul risque est de s'arrêter trop tôt.

# %% [markdown] tags=["slide"]
# ## 6. Sélectionner par les p-valeurs
#
# Même algorithme, avec un test à la place du critère et un seuil, par exemple 5 % :
#
# - **ajouter** la variable de plus petite p-valeur, si elle est **sous** le seuil ;
# - **retirer** celle de plus grande p-valeur, si elle est **au-dessus**.
#
# Une seule à la fois : toutes les p-valeurs changent après chaque mouvement.

# %% [markdown]
# C'est ce qui distingue cette méthode de l'idée fausse de la leçon 2, qui retirait d'un coup toutes les variables non significatives. Dans les deux sens, le seuil d'entrée (`alpha_in`) ne doit pas dépasser le seuil de sortie (`alpha_out`), sans quoi une variable pourrait entrer et sortir indéfiniment.

# %%
by_tests = vt.step("IFNg ~ .", immuno, direction="forward", criterion="p_value", alpha_in=0.05)
by_tests

# %% tags=["slide", "output-only"]
by_tests.plot("p_values")

# %% [markdown]
# On retrouve le modèle du BIC. Chaque courbe suit la p-valeur qu'aurait une variable si on l'ajoutait, jusqu'à son entrée. Les deux courbes grises, IL1 et IL5, passent sous le seuil après l'entrée d'IL4, puis remontent dès qu'IL6 est là. « Être significative » n'est pas une propriété d'une variable, mais d'une variable **dans un modèle**.
#
# ### Ce que chaque entrée retire aux résidus
#
# Traçons les résidus en fonction de chaque variable retenue, juste avant et juste après son entrée.

# %% tags=["slide", "output-only"]
by_tests.plot("residuals")

# %% [markdown]
# Avant son entrée (en orange), les résidus sont liés à la variable : la droite penche. Après (en bleu), elle est exactement horizontale, car les résidus des moindres carrés sont orthogonaux à toutes les variables du modèle.

# %% [markdown] tags=["slide"]
# ### Retrouve-t-on les bonnes variables ?
#
# Simulons 100 études de 30 observations. Sur dix variables, seules `x1`, `x2` et `x3` agissent. **Quel seuil les retrouve le plus souvent ?**

# %% [markdown]
# Un `set` est un ensemble : l'ordre n'y compte pas, et `a - b` garde les éléments de `a` absents de `b`. Dans une somme, `True` vaut 1.

# %% tags=["fragment", "output-only"]
truth = {"x1", "x2", "x3"}
studies = [vt.simulate(30, 10, seed=seed) for seed in range(100)]
counts = {}
for alpha in (0.01, 0.05, 0.20):
    outcomes = []
    for study in studies:
        path = vt.step("y ~ .", study, direction="forward", criterion="p_value", alpha_in=alpha)
        found = set(path.terms)
        outcomes.append([found == truth, len(truth - found) > 0, len(found - truth) > 0])
    counts[f"Seuil de {100 * alpha:.0f} %"] = np.sum(outcomes, axis=0)  # par colonne

pd.DataFrame(counts, index=["Vrai modèle", "Avec oubli", "Avec intrus"]).T

# %% [markdown]
# Ces données étant simulées, on sait qui se trompe ; une étude peut cumuler un oubli et un intrus. Aucun seuil ne gagne à tous les coups. À 1 %, on oublie une variable utile dans 16 études ; à 20 %, une variable inutile s'invite dans 73. Et le seuil de 5 % laisse passer un intrus 24 fois sur 100, et non 5 : chacune des sept variables inutiles tente sa chance.

# %% [markdown] tags=["slide"]
# ### Un critère est un test déguisé
#
# Ajouter une variable fait baisser le critère de pénalité $k$ lorsque
#
# $$n \ln\frac{SCR_{\text{avant}}}{SCR_{\text{après}}} > k.$$
#
# Si la variable est inutile et $n$ assez grand, le membre de gauche suit à peu près une loi $\chi^2(1)$. Chaque $k$ correspond donc à un seuil de p-valeur.

# %% [markdown]
# `chi2.sf(k, df=1)` est la probabilité que cette loi dépasse $k$ : c'est le risque de faire entrer une variable inutile.

# %% tags=["fragment", "output-only"]
print(f"Seuil de l'AIC : {chi2.sf(2, df=1):.3f} ; du BIC : {chi2.sf(np.log(n), df=1):.3f}")

# %% [markdown]
# L'AIC se comporte donc comme un test au seuil de 15,7 %, et le BIC, pour $n = 100$, comme un test à 3,2 %. Voilà pourquoi IL5, avec sa p-valeur de 0,147, est gardé par l'un et refusé par l'autre.
#
# ### Exercice 6.6 · L'effet du seuil
#
# Sur `cement`, lancez une sélection dans les deux sens par les p-valeurs, depuis le modèle nul, avec un seuil de **10 %** à l'entrée comme à la sortie. Donnez la liste des mouvements, sous la forme `["+ x1", "- x2"]`.

# %%
# <solution>
moves = vt.step("y ~ .", cement, direction="both", criterion="p_value", alpha_in=0.10).moves
# </solution>
vt.exercise("6.6").check(moves)

# %% [markdown] tags=["solution"]
# À 10 %, `x2` peut entrer, ce qui chasse `x4`. À 5 %, elle resterait à la porte et l'on garderait `x4 + x1` : un seuil un peu différent donne un autre modèle. Le chemin à 10 % est celui du BIC à la section 5 : avec 13 lignes seulement, le BIC est moins sévère qu'un test à 5 %.

# %% [markdown]
# ## 7. Écrivez l'algorithme
#
# ### Exercice 6.7 · Votre sélection ascendante
#
# Écrivez `forward_selection(data, response, k)`, qui renvoie la liste des variables retenues **dans leur ordre d'entrée**. Les candidates sont toutes les colonnes de `data` sauf `response`, et `k` est la pénalité. Servez-vous de `criterion`, pas de `vt.step`. Votre fonction sera essayée sur d'autres données, où il peut arriver qu'aucune variable n'entre, ou qu'elles entrent toutes.


# %%
def forward_selection(data, response, k):
    # <solution>
    selected = []
    remaining = [name for name in data.columns if name != response]
    while remaining:
        scores = {name: criterion(data, response, [*selected, name], k) for name in remaining}
        best = min(scores, key=scores.get)
        if scores[best] >= criterion(data, response, selected, k):
            break
        selected.append(best)
        remaining.remove(best)
    return selected
    # </solution>


vt.exercise("6.7").check(forward_selection)

# %% [markdown] tags=["solution"]
# La boucle a deux sorties : plus aucune candidate, ou plus aucune amélioration. Le meilleur candidat se compare au modèle **courant**, dont le critère change à chaque tour.

# %% [markdown]
# ### Exercice 6.8 · Dans les deux sens
#
# Écrivez maintenant `stepwise_selection(data, response, k)`, qui part du modèle nul et peut aussi retirer des variables. Elle renvoie les variables retenues, dans n'importe quel ordre.


# %%
def stepwise_selection(data, response, k):
    # <solution>
    candidates = [name for name in data.columns if name != response]
    selected = set()
    while True:
        neighbours = [selected ^ {name} for name in candidates]
        best = min([selected, *neighbours], key=lambda model: criterion(data, response, model, k))
        if best == selected:
            return sorted(selected)
        selected = best
    # </solution>


vt.exercise("6.8").check(stepwise_selection)

# %% [markdown] tags=["solution"]
# Sur des ensembles, `selected ^ {name}` ajoute la variable si elle manque et la retire sinon : ce sont les $p$ voisins du modèle. Le modèle courant concourt avec eux, comme la ligne `<aucun>` ; s'il gagne, on s'arrête.

# %% [markdown]
# ### Exercice 6.9 · Une étape avec un facteur
#
# Sur les jours de `days`, une sélection ascendante en est au modèle `ozone ~ temp_sandburg`. Il reste trois candidates : `wind`, `visibility` et `weekday`, le jour de la semaine. Calculez leurs AIC sur l'échelle de `step`, sans `vt.step`, et donnez un dictionnaire comme à l'exercice 6.1. Attention : `criterion` n'a pas été écrite pour un facteur.

# %%
days = vt.load_data("ozone").dropna(subset=["ozone", "temp_sandburg"])
# <solution>
next_step = {}
for name in ["wind", "visibility", "weekday"]:
    fit = smf.ols(f"ozone ~ temp_sandburg + {name}", days).fit()
    next_step[name] = fit.nobs * np.log(fit.ssr / fit.nobs) + 2 * len(fit.params)
# </solution>
vt.exercise("6.9").check(next_step)

# %% [markdown] tags=["solution"]
# La pénalité compte les **coefficients**, `len(fit.params)` : `weekday` en apporte six, que la trace indiquerait dans la colonne *ddl*. `criterion` ne lui en fait payer qu'un, et le classe devant le modèle courant alors qu'il est le pire des trois candidats. C'est `visibility` qui entre.

# %% [markdown]
# ### Exercice 6.10 · Une descente, tableau après tableau
#
# Sur `weather`, expliquez `ozone` par une sélection **descendante** par les p-valeurs, au seuil de 5 %, en partant de toutes les autres colonnes. N'appelez pas `vt.step` : lisez à chaque étape le tableau de `vt.drop1`, comme à l'exercice 6.3. Donnez les retraits dans l'ordre, sous la forme `["- x1", "- x2"]`.

# %%
weather = vt.load_data("ozone").drop(columns=["month", "day", "weekday"]).dropna()
# <solution>
removals = []
while True:
    p_values = vt.drop1(vt.lm("ozone ~ . " + " ".join(removals), weather))["p_value"]
    if p_values.max() <= 0.05:
        break
    removals.append(p_values.idxmax())
# </solution>
vt.exercise("6.10").check(removals)

# %% [markdown] tags=["solution"]
# La boucle refait ce que vous avez lu dans cinq tableaux : `wind`, `pressure_gradient`, `visibility` et `inversion_temp` sortent tour à tour. `pressure_height` dépassait aussi le seuil dans le modèle complet, mais passe dessous dès le premier retrait : en retirant tout d'un coup, on l'aurait perdue.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Pas à pas, on change **une variable à la fois**, tant que le critère s'améliore.
# - C'est rapide, mais l'optimum n'est que **local**.
# - Dans les deux sens, une variable entrée peut ressortir.
# - Le BIC retient en général moins de variables que l'AIC.
# - Sur `immuno`, l'AIC retient IL12, IL4, IL6 et IL5 ; le BIC écarte IL5.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
#
# m1 <- lm(IFNg ~ 1, data = immuno)
# complet <- lm(IFNg ~ ., data = immuno)
# portee <- list(upper = formula(complet))
# n <- nrow(immuno)
#
# step(m1, scope = portee, direction = "forward", k = 2)   # AIC
# step(complet, direction = "backward", k = log(n))        # BIC
# step(m1, scope = portee, direction = "both", trace = FALSE)
# ```
#
# R part du modèle qu'on lui donne et ne dépasse pas `scope` : sans cet argument, une sélection ascendante n'a rien à ajouter. `trace = FALSE` n'affiche que le modèle final. Enfin, R intitule toujours sa colonne `AIC`, même lorsque `k = log(n)` en fait un BIC.
#
# ## Quiz

# %%
vt.quiz("6")
