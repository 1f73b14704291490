from django import template

from skills.editor.graph import graph_of

register = template.Library()
register.filter("graph", graph_of)
