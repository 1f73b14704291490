from skills.actions.articles import ArticleSpec, save_articles
from skills.roles import Actor

RETURNS = {"title": "Returns", "text": "Send back anything unworn within 30 days, free of charge."}
DELIVERY = {"title": "Delivery", "text": "A parcel takes 3 to 5 working days and costs £4."}
PAYMENT = {"title": "Payment methods", "text": "We accept Visa, Mastercard and PayPal."}
ARABIC = {"title": "أوقات العمل", "text": "تفتح متاجرنا يومياً من التاسعة صباحاً حتى العاشرة مساءً."}
CHINESE = {"title": "退款规定", "text": "购买七天内可以申请全额退款，款项会退回原来的银行卡。"}
SHOP = [RETURNS, DELIVERY, PAYMENT]


def save(specialist, articles, **options):
    """Each has its title as its key."""
    specs = {each["title"]: ArticleSpec(**each) for each in articles}
    return save_articles(Actor.command(specialist.organization_id), specialist, specs, **options)


def found(api, text, **fields):
    results = api.ok("post", "articles/search/", {"text": text, **fields})["results"]
    return [each["title"] for each in results]
