from django.core.wsgi import get_wsgi_application

from awx import prepare_env

prepare_env()
application = get_wsgi_application()
