# %% [markdown]
# # Bienvenue dans le cours de sélection de variables
#
# Parmi toutes les variables que l'on a mesurées, lesquelles faut-il garder ? Ce cours vous apprend à répondre à cette question, à programmer les méthodes, et à vous méfier de leurs résultats.

# %% [markdown] tags=["notebook-only"]
# **Pour commencer, ouvrez la [leçon 0](00_prise_en_main.ipynb).** Dans un notebook, **Maj + Entrée** exécute une cellule et **Ctrl + S** enregistre votre travail. Ces fichiers sont à vous : `varsel lab` n'écrase jamais vos réponses. Votre avancement s'affiche ci-dessous ; exécutez la cellule pour l'actualiser.

# %% tags=["notebook-only"]
import varsel_teach as vt

vt.progress()

# %% [markdown] tags=["notebook-only"]
# | Pour… | Exécutez, dans une nouvelle cellule |
# |:--|:--|
# | emporter tout votre travail | `vt.export_work()`, qui écrit `mon_travail.zip` |
# | le reprendre sur un autre ordinateur | `vt.import_work("mon_travail.zip")`, après avoir déposé ce fichier ici |
# | recommencer une leçon | `vt.reset_lesson(6)`, après l'avoir fermée |

# %% [markdown]
# ## Première partie · Choisir un modèle linéaire
#
# | | Leçon | La question |
# |--:|:--|:--|
# | 0 | [Prise en main](00_prise_en_main.ipynb) | Comment passer de R à Python ? |
# | 1 | [Pourquoi sélectionner ?](01_pourquoi_selectionner.ipynb) | Que cherche-t-on, et parmi combien de modèles ? |
# | 2 | [Tests de Student et colinéarité](02_colinearite.ipynb) | Suffit-il de retirer les variables non significatives ? |
# | 3 | [La recherche exhaustive](03_recherche_exhaustive.ipynb) | Comment comparer tous les modèles ? |
# | 4 | [La vraisemblance](04_vraisemblance.ipynb) | Quels paramètres rendent les données les plus plausibles ? |
# | 5 | [La vraisemblance pénalisée](05_aic_bic.ipynb) | Combien doit coûter une variable ? |
# | 6 | [La sélection pas à pas](06_pas_a_pas.ipynb) | Que faire quand il y a trop de modèles ? |
# | 7 | [Le choix final](07_choix_final.ipynb) | Comment trancher, vérifier et conclure ? |
#
# ## Deuxième partie · Le Lasso et les comptages
#
# | | Leçon | La question |
# |--:|:--|:--|
# | 8 | [Ridge et Lasso](08_ridge_lasso.ipynb) | Peut-on estimer et sélectionner d'un seul geste ? |
# | 9 | [La régression de Poisson](09_poisson.ipynb) | Comment modéliser des comptages ? |
# | 10 | [Le cas du paludisme](10_paludisme.ipynb) | Un algorithme choisit-il mieux que des experts ? |
# | 11 | [Après la sélection](11_apres_la_selection.ipynb) | Que valent encore les p-valeurs ? |
#
# ## Troisième partie · La grande dimension
#
# | | Leçon | La question |
# |--:|:--|:--|
# | 12 | [Réduire la dimension](12_reduire_la_dimension.ipynb) | Que faire avec plus de variables que de lignes ? |
# | 13 | [Les modèles non linéaires](13_modeles_non_lineaires.ipynb) | Et si les effets ne sont pas des droites ? |
# | 14 | [Arbres et ensembles](14_arbres_et_ensembles.ipynb) | Quelles variables comptent pour une forêt ? |
# | 15 | [Marges et réseaux](15_marges_et_reseaux.ipynb) | Quelle méthode prédit le mieux, au bout du compte ? |
#
# ## Pour finir
#
# | | Leçon | La question |
# |--:|:--|:--|
# | 16 | [Votre projet](16_votre_projet.ipynb) | Comment mener l'analyse sur vos propres données ? |
#
# ## Sources
#
# - E. Anakok, *Sélection de variables dans le modèle linéaire multiple*, cours de deuxième année du BUT Science des données. La première partie en suit le plan et les notations.
# - B. Kouwaye et al., article sur le Lasso et la double validation croisée pour l'exposition au paludisme, arXiv:1509.02873.
# - V. Zoonekynd, *Statistiques avec R*, chapitre sur la grande dimension, 2004.
#
# Les données `immuno` sont **reconstruites** à partir des résultats du cours magistral, et les données `anopheles` sont **simulées**. La fiche de chaque jeu de données s'affiche avec `vt.data_card("immuno")`.
