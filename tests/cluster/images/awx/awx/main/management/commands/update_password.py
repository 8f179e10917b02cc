from django.core.management.base import BaseCommand, CommandError

from awx.main.models import User


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("--username")
        parser.add_argument("--password")

    def handle(self, username, password, **options):
        if not (username and password):
            raise CommandError("Give --username and --password.")
        user = User.objects.get(username=username)
        if user.check_password(password):
            return "Password not updated"
        user.set_password(password)
        user.save()
        return "Password updated"
